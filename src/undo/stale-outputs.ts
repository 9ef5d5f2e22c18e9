import { newId } from '../notebook/cell-ids';
import { UndoneTask } from './host';
import { savedCellsOf, storeSavedCells } from './saved-cells';
import { Timeline } from './timeline';

/** With this count, undo takes a cell's outputs for the user's, and keeps them unless the source goes back. */
const IMPOSSIBLE_COUNT = -1;

/**
 * Saves the outputs of the cells that a task has left stale, as a run of its last step that
 * changed nothing. If the user then runs them, the review can still show what they were.
 */
export async function saveStaleOutputs(
  { log, workspace }: UndoneTask,
  { inEffect }: Timeline
): Promise<void> {
  const step = inEffect.at(-1);
  if (!step) {
    return;
  }
  const notebook = await workspace.notebook();
  const { stale } = await notebook.dataflow();
  const known = new Set(
    inEffect
      .flatMap(({ runs }) => runs)
      .flatMap(run => (run.notebook ? [] : run.cells))
  );
  const saved = savedCellsOf(
    undefined,
    notebook.cells(),
    cell =>
      stale.has(cell.id) &&
      !known.has(cell.id) &&
      !(cell.running || cell.private || cell.derived)
  );
  if (saved.cells.length > 0) {
    const cells = saved.cells.map(({ id }) => id);
    const counts = Object.fromEntries(cells.map(id => [id, IMPOSSIBLE_COUNT]));
    const stored = await storeSavedCells(step.log, [saved]);
    const run = { run: newId(), cells, counts, stored, names: [] };
    log.add({ type: 'outputs-saved', step: step.id, run });
  }
}
