import React from 'react';
import { forMode, rulesOf } from '../../modes/project';
import { labelOf } from '../../modes/source';
import { Translation } from '../../base/translation';
import { useTrans } from '../translation';
import { homeBeside } from './editor';
import { Destination, everywhere, NewForm } from './new-form';
import { NotebookRules } from './notebook-rules';
import { FileRow, Group, Hint, Note, Row } from './parts';
import { tokensOf } from './tokens';
import { nameOf, PartProps } from './view-props';

function destinationsOf(
  { project, editor, path, mode }: PartProps,
  trans: Translation
): Destination[] {
  return [
    ...everywhere(path, trans, (home, slug) => editor.newRule(home, slug)),
    {
      label: trans.__('This folder, in %1 mode', nameOf(mode, project)),
      create: slug => editor.newRule(homeBeside(path), slug, mode)
    },
    {
      label: trans.__('This notebook, stored in it'),
      nameless: true,
      create: () => editor.openNotebookRules(path)
    }
  ];
}

/** The rules of the current mode, in the prompt's order. */
export function RulesGroup(props: PartProps): JSX.Element {
  const { projects, project, editor, path, mode } = props;
  const trans = useTrans();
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
            destinations={destinationsOf(props, trans)}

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
