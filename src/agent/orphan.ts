import { Seen } from '../task/seen';
import { Cell } from '../notebook/cell';
import { fingerprint } from '../base/fingerprint';
import { Task } from './task';

/**
 * Whether another notebook has taken the path of a task's own, as after `rm` in a terminal. That one
 * must not inherit the task and its approvals.
 */
export async function isOrphan(task: Task): Promise<boolean> {
  const notebook = await task.workspace.notebook().catch(() => undefined);
  // An older file that lacks the task's cells is one that was never saved, as after a crash.
  if (!notebook?.fileTime || notebook.fileTime <= task.log.summary.updated) {
    return false;
  }
  const { seen } = task.log;
  return seen.order.length > 0 && !recognises(seen, notebook.cells());
}

function recognises(seen: Seen, cells: readonly Cell[]): boolean {
  if (cells.some(({ id }) => seen.mark({ id }))) {
    return true;
  }
  // Before nbformat 4.5, and in a notebook that is paired with a script, ids do not last.
  const sources = new Set(
    cells.filter(it => it.source.trim()).map(it => fingerprint(it.source))
  );
  const kept = seen.order.filter(id =>
    sources.has(seen.mark({ id })?.source ?? '')
  );
  return kept.length >= seen.order.length / 2;
}
