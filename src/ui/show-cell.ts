import { Translation } from '../base/translation';
import type { Notebooks } from '../lab/notebooks';
import { reporting } from './project/dialogs';

/** Takes the user to a cell, or says why it cannot. */
export function showCell(
  notebooks: Notebooks,
  path: string,
  id: string,
  trans: Translation
): void {
  void reporting(trans.__('The cell cannot be shown'), async () => {
    if (!(await notebooks.reveal(path, id))) {
      throw new Error(trans.__('It is no longer in the notebook.'));
    }
  });
}
