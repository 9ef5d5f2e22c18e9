import { Translation } from '../../base/translation';
import { CellRequest } from '../../task/attachment';
import documenting from './document.md';
import edit from './edit.md';
import explainOutput from './explain-output.md';
import explain from './explain.md';
import fix from './fix.md';
import generate from './generate.md';
import optimise from './optimise.md';
import review from './review.md';
import summarise from './summarise.md';
import tidy from './tidy.md';

/** A built-in cell action, such as Explain or Fix. */
export interface Action {
  /** The message in the chat. Absent if the user types it. */
  says?: string;
  /** The label of the chip that carries `prose`. */
  label: string;
  /** What the model is told. `{{ids}}` names the cells. */
  prose: string;
  /** The right that it needs. `read` makes the turn read-only, and the others choose its mode. */
  does: 'read' | CellRequest['action'];
}

export type ActionName = keyof ReturnType<typeof builtInActions>;

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The keys are the names.
export function builtInActions(trans: Translation) {
  const action = (
    does: Action['does'],
    prose: string,
    label: string,
    says?: string
  ): Action => ({ does, prose, label, says });
  return {
    explain: action(
      'read',
      explain,
      trans.__('Explain'),
      trans.__('Explain this.')
    ),
    explainOutput: action(
      'read',
      explainOutput,
      trans.__('Explain output'),
      trans.__('Explain this output.')
    ),
    fix: action('fix', fix, trans.__('Fix error'), trans.__('Fix this error.')),
    edit: action('edit', edit, trans.__('Edit in place')),
    generate: action('add', generate, trans.__('Generate below')),
    document: action(
      'edit',
      documenting,
      trans.__('Document'),
      trans.__('Document this code.')
    ),
    optimise: action(
      'edit',
      optimise,
      trans.__('Optimise'),
      trans.__('Optimise this code.')
    ),
    summarise: action(
      'read',
      summarise,
      trans.__('Summarise'),
      trans.__('Summarise this notebook.')
    ),
    review: action(
      'read',
      review,
      trans.__('Review'),
      trans.__('Review this notebook for mistakes.')
    ),
    tidy: action(
      'edit',
      tidy,
      trans.__('Tidy up'),
      trans.__('Tidy up this notebook.')
    )
  };
}
