import { CellChange } from '@jupyter/ydoc';
import { ICellModel } from '@jupyterlab/cells';
import { INotebookModel } from '@jupyterlab/notebook';
import { Signal } from '@lumino/signaling';

/**
 * Reports each cell, now and when it is added or moved, and then each of its changes.
 * Returns the function that ends this.
 */
export function watchCells(
  model: INotebookModel,
  listener: (cell: ICellModel, change?: CellChange) => void
): () => void {
  const receiver = {};
  const watch = (cell: ICellModel): void => {
    cell.sharedModel.changed.connect(
      (_, change) => listener(cell, change),
      receiver
    );
    listener(cell);
  };
  [...model.cells].forEach(watch);
  model.cells.changed.connect((_, { type, newValues }) => {
    if (type === 'add') {
      newValues.forEach(watch);
    }
  }, receiver);
  return () => Signal.clearData(receiver);
}
