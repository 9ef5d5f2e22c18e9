// JupyterLab 4.2 shows a running cell's [*] in its widget, and has no `executionState` in its model.
import { CodeCell, CodeCellModel, isCodeCellModel } from '@jupyterlab/cells';
import { INotebookModel } from '@jupyterlab/notebook';
import { KernelWatch } from '../../kernel-client/live/kernel-watch';

const isBuiltIn = 'executionState' in CodeCellModel.prototype;

/** Where JupyterLab keeps no `executionState`, keeps it from the requests that this page sends. */
export function keepExecutionState(
  notebook: INotebookModel,
  watch: KernelWatch
): void {
  if (isBuiltIn) {
    return;
  }
  const latest = new Map<unknown, string>();
  watch.message.connect((_, { header, metadata: { cellId } }) => {
    const cell =
      header.msg_type === 'execute_request' &&
      [...notebook.cells].find(({ id }) => id === cellId);
    if (!cell || !isCodeCellModel(cell)) {
      return;
    }
    cell.sharedModel.executionState = 'running';
    latest.set(cellId, header.msg_id);
    void watch
      .until(() => !watch.queue.has(header.msg_id))
      .then(() => {
        if (latest.get(cellId) === header.msg_id) {
          cell.sharedModel.executionState = 'idle';
        }
      });
  });
}

/** Takes the [*] off a cell that the kernel never ran, where the model's state does not. */
export function clearPrompt(cell: CodeCell): void {
  if (!isBuiltIn) {
    cell.setPrompt('');
  }
}
