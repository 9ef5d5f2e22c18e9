import { Dialog, showDialog } from '@jupyterlab/apputils';
import { TranslationBundle } from '@jupyterlab/translation';
import React from 'react';
import { Conflict } from '../../undo/conflict';
import { Confirm, UndoWarnings } from '../../undo/undo';
import { lineText } from '../../task/data-words';
import { Translation } from '../../base/translation';
import { TranslationContext, useTrans } from '../translation';
import { Limits } from './limits';

/** Asks in a JupyterLab dialog. Unless the user chooses otherwise, their own versions stay. */
export function confirmInDialog(trans: TranslationBundle): Confirm {
  return async warnings => {
    const { redo, limits } = warnings;
    const overwrite = new Set<string>();
    const go = Dialog.okButton({
      label: redo ? trans.__('Redo') : trans.__('Undo')
    });
    const { button } = await showDialog({
      title:
        limits.length > 0
          ? trans.__('Not everything can be restored')
          : trans.__('You have made changes since'),
      body: (
        <TranslationContext.Provider value={trans}>
          <Body {...warnings} overwrite={overwrite} />
        </TranslationContext.Provider>
      ),
      buttons: [Dialog.cancelButton(), go]
    });
    return button.accept ? { overwrite: [...overwrite] } : undefined;
  };
}

interface Choices {
  /** Collects the keys of the conflicts in which the user gives their version up. */
  overwrite: Set<string>;
}

function Body({
  conflicts,
  limits,
  overwrite
}: UndoWarnings & Choices): JSX.Element {
  return (
    <div className="jp-sidecell-undoWarnings">
      {limits.length > 0 && <Limits limits={limits} />}
      {conflicts.map(conflict => (
        <Choice key={conflict.key} conflict={conflict} overwrite={overwrite} />
      ))}
    </div>
  );
}

function Choice(props: { conflict: Conflict } & Choices): JSX.Element {
  const { conflict, overwrite } = props;
  const { key, kind, mine, restored, notebook } = conflict;
  const trans = useTrans();
  const question = questionOf(conflict, trans);
  const option = (own: boolean, text: string | null): JSX.Element => (
    <label>
      <input
        type="radio"
        name={key}
        defaultChecked={own}
        onChange={() => (own ? overwrite.delete(key) : overwrite.add(key))}
      />
      {own ? trans.__('Keep mine') : trans.__('Restore')}
      {text ? (
        <pre>{text}</pre>
      ) : (
        <em>{text === null ? trans.__('Removed') : trans.__('Empty')}</em>
      )}
      {own && text !== null && <Retained conflict={conflict} />}
    </label>
  );
  return (
    <fieldset>
      <legend>
        {notebook ? trans.__('%1 (in %2)', question, notebook) : question}
      </legend>
      {option(true, mine)}
      {option(
        false,
        kind === 'place' ? trans.__('Its earlier place') : restored
      )}
    </fieldset>
  );
}

/** The summary of a variable does not show that the user's version is built on the agent's. */
function Retained({ conflict }: { conflict: Conflict }): JSX.Element | null {
  const { retained } = conflict;
  const trans = useTrans();
  if (!retained) {
    return null;
  }
  const changes = retained.map(line => lineText(line, trans)).join('; ');
  return (
    <small>
      {changes
        ? trans.__("The agent's changes are not taken out of it: %1", changes)
        : trans.__("The agent's changes are not taken out of it.")}
    </small>
  );
}

function questionOf({ kind, name }: Conflict, trans: Translation): string {
  switch (kind) {
    case 'cell':
      return trans.__('You have changed this cell');
    case 'place':
      return trans.__('You have moved this cell');
    case 'file':
      return trans.__('The file %1 has changed', name);
    case 'variable':
      return trans.__('You have changed the variable %1', name);
    case 'unchecked':
      return trans.__('You may have changed the variable %1', name);
  }
}
