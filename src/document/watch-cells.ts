import type { CellChange, ISharedCell, ISharedNotebook } from '@jupyter/ydoc';
import { Signal } from '@lumino/signaling';

/**
 * Reports each cell, now and when it is added or moved, and then each of its changes.
 * Returns the function that ends this.
 */
export function watchCells(
  notebook: ISharedNotebook,
  listener: (cell: ISharedCell, change?: CellChange) => void
): () => void {
  const receiver = {};
  const watch = (cell: ISharedCell): void => {
    cell.changed.connect((_, change) => listener(cell, change), receiver);
    listener(cell);
  };
  notebook.cells.forEach(watch);
  notebook.changed.connect((_, { cellsChange }) => {
    cellsChange?.forEach(({ insert }) => insert?.forEach(watch));
  }, receiver);
  return () => Signal.clearData(receiver);
}
