import React from 'react';
import { Projects } from '../../jupyter/projects';
import { Mode } from '../../modes/mode';
import { forMode, Project, rulesOf, skillsOf } from '../../modes/project';
import { labelOf, Remark } from '../../modes/source';
import { Translation } from '../../workspace/translation';
import { useTrans } from '../translation';
import { Home, homeBeside, ProjectEditor, USER_HOME } from './editor';
import { Destination, NewForm } from './new-form';
import { NotebookRules } from './notebook-rules';
import { FileRow, Group, Note, Row } from './parts';
import { tokensOf } from './tokens';
import { useProject } from './use-project';

interface Props {
  projects: Projects;
  editor: ProjectEditor;
  /** The notebook's. */
  path: string;
  /** The slug of the current mode. */
  mode: string;
}

type PartProps = Props & { project: Project };

/** What applies to a notebook, what was skipped and why, and ways to change it. */
export function RulesView(props: Props): JSX.Element {
  const trans = useTrans();
  const project = useProject(props.projects, props.path);
  const parts = { ...props, project };
  return (
    <div className="jp-sidecell-project">
      {props.projects.isLoaded(props.path) ? (
        <>
          <Problems {...parts} />
          <Rules {...parts} />
          <Skills {...parts} />
          <Modes {...parts} />
          <Skipped {...parts} />
        </>
      ) : (
        <Note>{trans.__('Loading…')}</Note>
      )}
    </div>
  );
}

function everywhere(
  path: string,
  trans: Translation,
  create: (home: Home, slug: string, name: string) => Promise<void>
): Destination[] {
  return [
    { label: trans.__('Notebooks in this folder'), home: homeBeside(path) },
    { label: trans.__('All my notebooks'), home: USER_HOME }
  ].map(({ label, home }) => ({
    label,
    create: (slug, name) => create(home, slug, name)
  }));
}

function nameOf(slug: string | undefined, { modes }: Project): string {
  return modes.find(mode => mode.slug === slug)?.name ?? slug ?? '';
}

function remarkRows(
  remarks: Remark[],
  editor: ProjectEditor,
  className?: string
): JSX.Element[] {
  return remarks.map(({ source, line, reason, editable }, index) => (
    <FileRow
      key={index}
      source={source}
      line={line}
      className={className}
      onOpen={editable ? () => editor.openFile(source, line) : undefined}
    >
      <div>{reason}</div>
    </FileRow>
  ));
}

function Problems({ project, editor }: PartProps): JSX.Element | null {
  const trans = useTrans();
  const { failure, faults } = project;
  return failure || faults.length ? (
    <Group title={trans.__('Problems')}>
      {failure && <li className="jp-sidecell-project-fault">{failure}</li>}
      {remarkRows(faults, editor, 'jp-sidecell-project-fault')}
    </Group>
  ) : null;
}

function Rules(props: PartProps): JSX.Element {
  const { projects, project, editor, path, mode } = props;
  const trans = useTrans();
  const modeName = nameOf(mode, project);
  const destinations: Destination[] = [
    ...everywhere(path, trans, (home, slug) => editor.newRule(home, slug)),
    {
      label: trans.__('This folder, in %1 mode', modeName),
      create: slug => editor.newRule(homeBeside(path), slug, mode)
    },
    {
      label: trans.__('This notebook, stored in it'),
      nameless: true,
      create: () => editor.openNotebookRules(path)
    }
  ];
  const rules = rulesOf(project, mode);
  const files = [
    ...forMode(project.systemPrompts, mode),
    ...rules.filter(rule => rule.kind !== 'notebook')
  ];
  const own =
    project.pendingRules ?? rules.find(rule => rule.kind === 'notebook')?.text;
  const global = project.globalInstructions.trim();
  const none = !files.length && !own && !global && !project.failure;
  return (
    <Group
      title={trans.__('Rules')}
      add={{
        label: trans.__('New rule'),
        form: close => (
          <NewForm
            destinations={destinations}
            fallbackSlug="rule"
            onClose={close}
          />
        )
      }}
    >
      {global && (
        <Row
          name={trans.__('Global instructions')}
          aside={tokensOf(global, trans)}
        >
          <Note>{trans.__('From the settings')}</Note>
        </Row>
      )}
      {files.map(({ source, text }) => (
        <FileRow
          key={labelOf(source)}
          source={source}
          aside={tokensOf(text, trans)}
          onOpen={() => editor.openFile(source)}
        />
      ))}
      {own && (
        <NotebookRules
          projects={projects}
          text={own}
          accepted={!project.pendingRules}
          onOpen={() => editor.openNotebookRules(path)}
        />
      )}
      {none && (
        <Hint
          text={trans.__(
            'None yet. A rule tells the model how you want things done, from your next message on.'
          )}
        />
      )}
    </Group>
  );
}

function Hint({ text }: { text: string }): JSX.Element {
  return <li className="jp-sidecell-project-note">{text}</li>;
}

function Skills({ project, editor, path, mode }: PartProps): JSX.Element {
  const trans = useTrans();
  const skills = skillsOf(project, mode);
  const destinations = everywhere(path, trans, (home, slug) =>
    editor.newSkill(home, slug)
  );
  return (
    <Group
      title={trans.__('Skills')}
      add={{
        label: trans.__('New skill'),
        form: close => (
          <NewForm
            destinations={destinations}
            fallbackSlug="skill"
            onClose={close}
          />
        )
      }}
    >
      {skills.map(({ name, description, source }) => (
        <Row key={name} name={name} onOpen={() => editor.openFile(source)}>
          <Note>{description}</Note>
        </Row>
      ))}
      {!skills.length && !project.failure && (
        <Hint
          text={trans.__(
            'None yet. A skill is a procedure that the model reads only when a task needs it.'
          )}
        />
      )}
    </Group>
  );
}

function Modes({ project, editor, path }: PartProps): JSX.Element {
  const trans = useTrans();
  const destinations = everywhere(path, trans, (home, slug, name) =>
    editor.newMode(home, slug, name)
  );
  const origins: Record<Mode['source'], string> = {
    'built-in': trans.__('built-in'),
    user: trans.__('yours'),
    project: trans.__('project')
  };
  return (
    <Group
      title={trans.__('Modes')}
      add={{
        label: trans.__('New mode'),
        form: close => (
          <NewForm
            destinations={destinations}
            fallbackSlug="custom"
            onClose={close}
          />
        )
      }}
    >
      {project.modes.map(mode => (
        <Row
          key={mode.slug}
          name={mode.name}
          label={trans.__('Edit mode %1', mode.name)}
          aside={origins[mode.source]}
          onOpen={() => editor.editMode(mode, path)}
        >
          <Note>{mode.description}</Note>
        </Row>
      ))}
    </Group>
  );
}

function Skipped({ project, editor, mode }: PartProps): JSX.Element | null {
  const trans = useTrans();
  const { rules, skills, systemPrompts } = project;
  const otherModes = [...rules, ...skills, ...systemPrompts]
    .filter(item => item.mode && item.mode !== mode)
    .map(item => ({
      source: item.source,
      editable: true,
      reason: trans.__('Only in %1 mode.', nameOf(item.mode, project))
    }));
  const remarks = [...otherModes, ...project.skipped];
  return remarks.length ? (
    <Group title={trans.__('Skipped')}>{remarkRows(remarks, editor)}</Group>
  ) : null;
}
