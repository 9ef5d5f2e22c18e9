import type { ISharedCell, YNotebook } from '@jupyter/ydoc';
import { KernelWatch } from '../kernel-client/live/kernel-watch';
import { Cell } from '../notebook/cell';
import { Runs } from '../staleness/runs';
import { isRunning, readCell } from './cell';

/**
 * Gives each of a notebook's cells as it is now. A request looks at all of them many times, so each
 * is read from the shared model only once between two changes.
 */
export function cellReader(
  notebook: YNotebook,
  watch: KernelWatch,
  runs: Runs
): (cell: ISharedCell) => Cell {
  const known = new Map<ISharedCell, Cell>();
  // Both come before any listener hears of the change, so none of those is given an old cell.
  notebook.ydoc.on('beforeTransaction', () => known.clear());
  notebook.ydoc.on('beforeObserverCalls', () => known.clear());
  return shared => {
    const last = known.get(shared);
    const cell = last ?? readCell(shared, watch);
    // These two can change without the model: the first does so in JupyterLab 4.2.
    const running = isRunning(shared);
    const fromEarlierKernel = runs.isFromEarlierKernel(cell);
    if (
      last?.running === running &&
      last.fromEarlierKernel === fromEarlierKernel
    ) {
      return last;
    }
    const now = { ...cell, running, fromEarlierKernel };
    known.set(shared, now);
    return now;
  };
}
