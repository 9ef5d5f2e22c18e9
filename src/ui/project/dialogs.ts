import { Dialog, showDialog, showErrorMessage } from '@jupyterlab/apputils';
import { messageOf } from '../../base/errors';
import { Translation } from '../../base/translation';

/** Runs `work`, and shows an error dialog if it fails. */
export async function reporting(
  title: string,
  work: () => Promise<void>
): Promise<void> {
  try {
    await work();
  } catch (error) {
    await showErrorMessage(title, messageOf(error));
  }
}

/** Resolves with undefined on Cancel. Enter never picks the choice that loses something. */
async function choose<Choice extends string>(
  title: string,
  body: string,
  choices: { choice: Choice; label: string; loses: boolean }[]
): Promise<Choice | undefined> {
  const { button } = await showDialog({
    title,
    body,
    defaultButton: choices.findIndex(({ loses }) => !loses) + 1,
    buttons: [
      Dialog.cancelButton(),
      ...choices.map(({ choice, label, loses }) =>
        (loses ? Dialog.warnButton : Dialog.okButton)({
          label,
          actions: [choice]
        })
      )
    ]
  });
  return choices.find(({ choice }) => button.actions.includes(choice))?.choice;
}

export function askOnConflict(
  message: string,
  trans: Translation
): Promise<'revert' | 'overwrite' | undefined> {
  return choose(trans.__('File changed'), message, [
    { choice: 'revert', label: trans.__('Revert'), loses: true },
    { choice: 'overwrite', label: trans.__('Overwrite'), loses: true }
  ]);
}

export function askToDelete(
  name: string,
  trans: Translation
): Promise<'delete' | undefined> {
  return choose(
    trans.__('Delete %1?', name),
    trans.__('This cannot be undone.'),
    [{ choice: 'delete', label: trans.__('Delete'), loses: true }]
  );
}

export function askToStop(
  title: string,
  trans: Translation
): Promise<'stop' | undefined> {
  const body = trans.__(
    '"%1" is still running code. One task at a time works in a notebook, so switching stops it and interrupts that code.',
    title
  );
  return choose(trans.__('Stop the running task?'), body, [
    { choice: 'stop', label: trans.__('Stop and switch'), loses: true }
  ]);
}

export function askToSave(
  name: string,
  trans: Translation
): Promise<'discard' | 'save' | undefined> {
  const question = trans.__('Save changes in "%1" before closing?', name);
  return choose(trans.__('Save your work'), question, [
    { choice: 'discard', label: trans.__('Discard'), loses: true },
    { choice: 'save', label: trans.__('Save'), loses: false }
  ]);
}
