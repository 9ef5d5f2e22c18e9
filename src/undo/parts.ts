import { CellRef } from '../task/entry';
import { RunRecord } from '../task/undo-facts';
import { isCellChange } from '../notebook/change';
import { CallStep } from './timeline';

/** What can be taken back by itself: a cell, or a file or new notebook at a path. */
export type Part = CellRef | { path: string };

/** Some steps, cut down to what they did to one part. Their variables are left out. */
export function stepsOn(part: Part, steps: readonly CallStep[]): CallStep[] {
  const covers = (notebook: string | undefined, id: string): boolean =>
    'path' in part
      ? notebook === part.path
      : notebook === part.notebook && id === part.id;
  const name = 'path' in part ? part.path : `cell ${part.id}`;
  const cut = steps
    .map(step => ({
      ...step,
      title: `${step.title} (only in ${name})`,
      outside: undefined,
      changes: step.changes.filter(it =>
        isCellChange(it)
          ? covers(it.notebook, it.cellId)
          : 'path' in part && it.path === part.path
      ),
      runs: step.runs
        .map(run => onlyOutputs(run, id => covers(run.notebook, id)))
        .filter(({ cells }) => cells.length > 0)
    }))
    .filter(({ changes, runs }) => changes.length + runs.length > 0);
  // Where only the outputs are at stake, they are what the user asks to have back.
  return cut.some(step => step.changes.length > 0) ? cut : overLaterRuns(cut);
}

/** The steps, so that undoing them also replaces the outputs of the user's later runs. */
export function overLaterRuns(steps: readonly CallStep[]): CallStep[] {
  return steps.map(step => ({
    ...step,
    runs: step.runs.map(run => ({ ...run, counts: undefined }))
  }));
}

function onlyOutputs(
  run: RunRecord,
  isWanted: (cellId: string) => boolean
): RunRecord {
  const cells = run.cells.filter(isWanted);
  return { ...run, cells, names: [], effects: [], observed: [] };
}
