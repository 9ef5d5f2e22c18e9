import { KeptRun } from '../../notebook/kernel';
import { TaskLog } from '../../task/log';
import { CallRow, Row } from '../../task/rows';
import { Workspace } from '../../workspace/workspace';

/** Code that an earlier driver sent, with the call that it is owed to. */
export interface OwedRun {
  kept: KeptRun;
  /** Absent for the task's own. */
  notebook?: string;
  row: CallRow;
}

/** Whether a row is a call that may have left its code running. */
export function isOwed(row: Row): boolean {
  return (
    row.type === 'call' && row.end?.status === 'unfinished' && !row.lateEnd
  );
}

/** The name under which the server keeps the output of the open call's code. */
export function labelOfOpenCall(log: TaskLog): string {
  const start = log.entries.findLast(({ type }) => type === 'tool-started');
  return labelOf(log, { startedAt: start?.time });
}

/** The run that the open call was waiting for when its driver went. */
export async function runOfOpenCall(
  log: TaskLog,
  workspace: Workspace
): Promise<OwedRun | undefined> {
  const [open] = log.state.openCalls;
  const row = startedCalls(log).at(-1);
  if (open?.stage !== 'started' || row?.call !== open.call) {
    return undefined;
  }
  const found = (await keptRuns(log, workspace)).find(
    ({ kept }) => kept.label === labelOf(log, row) || waitsFor(row, kept)
  );
  return found && { ...found, row };
}

/** The runs that earlier calls left running, and whose results the model has not had. */
export async function runsLeftBy(
  log: TaskLog,
  workspace: Workspace
): Promise<OwedRun[]> {
  const calls = startedCalls(log);
  const runs = calls.some(isOwed) ? await keptRuns(log, workspace) : [];
  return runs.flatMap(({ kept, notebook }) => {
    const row = calls.findLast(it => kept.label === labelOf(log, it));
    const last = calls.findLast(it => it === row || waitsFor(it, kept));
    const owed = row && last && isOwed(row) && isOwed(last);
    return owed ? [{ kept, notebook, row }] : [];
  });
}

function startedCalls({ rows }: TaskLog): CallRow[] {
  return rows.filter(
    (row): row is CallRow => row.type === 'call' && row.startedAt !== undefined
  );
}

function labelOf({ id }: TaskLog, call: { startedAt?: number }): string {
  return `${id}/${call.startedAt}`;
}

function waitsFor({ view }: CallRow, { cellId }: KeptRun): boolean {
  return view?.code === undefined && !!cellId && view?.cell?.id === cellId;
}

/** The task's runs in its own notebook, and in the one where it last ran code. */
async function keptRuns(
  { entries, id }: TaskLog,
  workspace: Workspace
): Promise<Omit<OwedRun, 'row'>[]> {
  const starts = entries.filter(entry => entry.type === 'run-started');
  const paths = new Set([undefined, starts.at(-1)?.notebook]);
  const found = await Promise.all(
    [...paths].map(async notebook => {
      const kept = await workspace
        .notebook(notebook)
        .then(it => it.keptRun())
        .catch(() => undefined);
      return kept?.label.startsWith(`${id}/`) ? { kept, notebook } : [];
    })
  );
  return found.flat();
}
