import { newId } from '../notebook/cell-ids';
import { UndoneTask } from './host';
import { savedCellsOf, storeSavedCells } from './saved-cells';
import { Timeline } from './timeline';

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
    const counts = Object.fromEntries(
      saved.cells.map(cell => [cell.id, cell.execution_count ?? null])
    );
    const stored = await storeSavedCells(step.log, [saved]);
    const cells = Object.keys(counts);
    const run = { run: newId(), cells, counts, stored, names: [] };
    log.add({ type: 'outputs-saved', step: step.id, run });
  }
}
