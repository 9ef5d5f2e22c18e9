import { Dialog, showDialog } from '@jupyterlab/apputils';
import { TranslationBundle } from '@jupyterlab/translation';
import React from 'react';
import { Conflict } from '../../undo/conflict';
import { isRebuildable } from '../../undo/rerun';
import { Confirm, UndoWarnings } from '../../undo/undo';
import { Translation } from '../../base/translation';
import { TranslationContext, useTrans } from '../translation';
import { Limits } from './limits';

/** Asks in a JupyterLab dialog. Unless the user chooses otherwise, their own versions stay and nothing is run. */
export function confirmInDialog(trans: TranslationBundle): Confirm {
  return async warnings => {
    const { redo, limits } = warnings;
    const overwrite = new Set<string>();
    const go = Dialog.okButton({
      label: redo ? trans.__('Redo') : trans.__('Undo')
    });
    const rerun = Dialog.okButton({
      label: redo ? trans.__('Redo and Rerun') : trans.__('Undo and Rerun'),
      actions: ['rerun']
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
      buttons: [
        Dialog.cancelButton(),
        ...(limits.some(isRebuildable) ? [rerun] : []),
        go
      ]
    });
    return button.accept
      ? { overwrite: [...overwrite], rerun: button.actions.includes('rerun') }
      : undefined;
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
  const trans = useTrans();
  return (
    <div className="jp-sidecell-undoWarnings">
      {limits.length > 0 && <Limits limits={limits} />}
      {limits.some(isRebuildable) && (
        <p>
          {trans.__(
            'Sidecell can rerun the cells that build these variables. After a restart, or without a snapshot, that is every cell that had run.'
          )}
        </p>
      )}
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
