import React from 'react';
import { Mode } from '../../modes/mode';
import { skillsOf } from '../../modes/project';
import { Remark } from '../../modes/source';
import { useTrans } from '../translation';
import { CommandsGroup } from './commands-group';
import { ProjectEditor } from './editor';
import { everywhere, NewForm } from './new-form';
import { FileRow, Group, Hint, Note, Row } from './parts';
import { PolicyGroup } from './policy-group';
import { RulesGroup } from './rules-group';
import { useProject } from './use-project';
import { nameOf, PartProps, ViewProps } from './view-props';

/** What applies to a notebook, what was skipped and why, and ways to change it. */
export function RulesView(props: ViewProps): JSX.Element {
  const trans = useTrans();
  const project = useProject(props.projects, props.path);
  const parts = { ...props, project };
  return (
    <div className="jp-sidecell-view jp-sidecell-project">
      {props.projects.isLoaded(props.path) ? (
        <>
          <Problems {...parts} />
          <PolicyGroup />
          <RulesGroup {...parts} />
          <Skills {...parts} />
          <CommandsGroup {...parts} />
          <Modes {...parts} />
          <Skipped {...parts} />
        </>
      ) : (
        <Note>{trans.__('Loading…')}</Note>
      )}
    </div>
  );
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
            latinStem="skill"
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
            latinStem="custom"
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
