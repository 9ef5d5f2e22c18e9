import { INotebookCellExecutor, NotebookPanel } from '@jupyterlab/notebook';
import { NotebookWatch } from '../../document/notebook-watch';
import { keepExecutionState } from './execution-state';

/** The watch over a notebook in a tab, with all that `liveNotebookOf` needs to act on it. */
export class TabWatch extends NotebookWatch {
  constructor(
    readonly panel: NotebookPanel,
    readonly executor: INotebookCellExecutor,
    readonly saveSoon: () => void
  ) {
    super(panel, () => localStorage);
    keepExecutionState(panel.context.model, this.kernel);
  }
}
