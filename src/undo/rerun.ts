import { Limit } from '../task/undo-facts';
import { boundIn } from '../staleness/bound';
import { loss } from '../notebook/kernel-undo';
import { Translation } from '../base/translation';
import { Notebook, Workspace } from '../workspace/workspace';

/** With these, any of a kernel's variables may be affected. */
const WHOLESALE: Limit['reason'][] = ['restarted', 'unrecorded', 'not-python'];
const NAMED: Limit['reason'][] = loss.options;

/** Whether running cells again can make up for a limit. */
export function isRebuildable({ reason }: Limit): boolean {
  return NAMED.includes(reason) || WHOLESALE.includes(reason);
}

/** Runs the cells that build what did not come back. Throws at the first that fails. */
export async function rebuild(
  limits: readonly Limit[],
  workspace: Workspace,
  trans: Translation
): Promise<void> {
  const rebuildable = limits.filter(isRebuildable);
  for (const path of new Set(rebuildable.map(limit => limit.notebook))) {
    const notebook = await workspace.notebook(path);
    const own = rebuildable.filter(limit => limit.notebook === path);
    const ids = await cellsFor(own, notebook);
    if (ids.length === 0) {
      throw new Error(
        trans.__(
          'The undo is done, but no cell that has run in %1 builds the variables that did not come back.',
          notebook.path
        )
      );
    }
    for (const id of ids) {
      if ((await notebook.runCell(id).done).status !== 'ok') {
        throw new Error(
          trans.__(
            'The undo is done, but a cell of %1 failed when it was run again.',
            notebook.path
          )
        );
      }
    }
  }
}

async function cellsFor(
  limits: readonly Limit[],
  notebook: Notebook
): Promise<string[]> {
  if (limits.some(({ reason }) => WHOLESALE.includes(reason))) {
    const ran = notebook.cells().filter(cell => cell.executionCount !== null);
    return ran.map(cell => cell.id);
  }
  const isBound = await boundIn(notebook.kernel, new AbortController().signal);
  const names = limits.flatMap(limit => limit.names);
  return (await notebook.dataflow()).toRebuild(names, isBound);
}
