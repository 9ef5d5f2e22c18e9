import React, { useState } from 'react';
import { messageOf } from '../../base/errors';
import { withRule } from '../../modes/remember';
import { labelOf, Source } from '../../modes/source';
import { ActionButton, LinkButton } from '../controls/buttons';
import { TextForm } from '../controls/text-box';
import { useEditing } from '../controls/use-editing';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { fileIn, homeBeside } from './editor';
import { revealed } from './revealed';
import { useProject } from './use-project';

/** A rule that a reply proposes. Only the user's click writes it. */
export function RuleCard(props: {
  text: string;
  complete: boolean;
}): JSX.Element {
  const { projects } = useServices();
  const { path } = useChat().task.workspace;
  const trans = useTrans();
  const { editing, opener, onClose } = useEditing();
  const [amended, setAmended] = useState<string>();
  const { state, fault, add } = useAdding(path);
  const text = (amended ?? props.text).trim();
  const { rules } = useProject(projects, path);
  const holder = rules.find(
    rule => rule.kind !== 'notebook' && rule.text.includes(text)
  )?.source;
  const kept = props.complete && (holder !== undefined || state === 'added');
  return (
    <div
      className="jp-sidecell-rule"
      role="group"
      aria-label={trans.__('Proposed rule')}
    >
      <p className="jp-sidecell-hint">
        {kept
          ? trans.__('Remembered')
          : trans.__('Remember this for the notebooks in this folder?')}
      </p>
      {editing ? (
        <TextForm
          label={trans.__('Rule')}
          initial={text}
          action={trans.__('Add to the rules')}
          onClose={onClose}
          onSubmit={own => {
            setAmended(own);
            add(own);
          }}
        />
      ) : (
        <p className="jp-sidecell-plain" dir="auto">
          {revealed(text)}
        </p>
      )}
      {kept && <KeptIn file={holder ?? rulesFile(path)} applies={!!holder} />}
      {!kept && !editing && props.complete && (
        <div className="jp-sidecell-actions">
          <ActionButton
            primary
            disabled={state === 'adding'}
            onClick={() => add(text)}
          >
            {trans.__('Add to the rules')}
          </ActionButton>
          <ActionButton {...opener}>{trans.__('Edit…')}</ActionButton>
        </div>
      )}
      {fault && (
        <p className="jp-sidecell-project-fault" role="alert">
          {fault}
        </p>
      )}
    </div>
  );
}

function KeptIn(props: { file: Source; applies: boolean }): JSX.Element {
  const { editor } = useServices();
  const trans = useTrans();
  return (
    <p className="jp-sidecell-hint" role="status">
      <LinkButton onClick={() => void editor.openFile(props.file)}>
        {labelOf(props.file)}
      </LinkButton>{' '}
      {!props.applies && trans.__('That file does not apply to this notebook.')}
    </p>
  );
}

function rulesFile(notebook: string): Source {
  return fileIn(homeBeside(notebook), 'rules.md');
}

interface Adding {
  state?: 'adding' | 'added';
  fault?: string;
  add: (rule: string) => void;
}

function useAdding(notebook: string): Adding {
  const { projects } = useServices();
  const trans = useTrans();
  const [progress, setProgress] = useState<Omit<Adding, 'add'>>({});
  const save = async (rule: string): Promise<void> => {
    const file = rulesFile(notebook);
    const { text, revision } = await projects.files.open(file);
    const next = withRule(text.replace(/\r\n?/g, '\n'), rule);
    await projects.files.save(file, { text: next, revision });
    await projects.load({ path: notebook });
  };
  const add = (rule: string): void => {
    setProgress({ state: 'adding' });
    save(rule).then(
      () => setProgress({ state: 'added' }),
      (error: unknown) =>
        setProgress({
          fault: trans.__('The rule was not saved. %1', messageOf(error))
        })
    );
  };
  return { ...progress, add };
}
