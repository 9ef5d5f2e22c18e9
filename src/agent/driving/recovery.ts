import { TurnEnd } from '../../task/entry';
import { TaskLog } from '../../task/log';
import { isStillRunning } from '../../task/rows';
import { Workspace } from '../../workspace/workspace';
import { Activity } from '../activity';
import { closeOpenCalls } from '../calls/close';
import { finishStartedCall } from '../calls/dispatch';
import { deliverLateResults } from '../calls/late-results';
import { Recorder } from '../calls/undo-recorder';
import { Host } from '../host';
import { TurnContext } from '../turn-context';
import { returnMode } from '../turn-mode';
import { isOwed, runOfOpenCall, runsLeftBy } from './kept-runs';

/** Whether a log shows anything that its last driver may have left undone. */
export function isUnsettled({ state, rows }: TaskLog): boolean {
  return !state.turnEnd || rows.some(isStillRunning) || rows.some(isOwed);
}

/** Whether the open call was waiting for the user. An outside agent has been told that its call was cut off. */
export function wasAsking({
  state: { agent, openCalls, turnEnd }
}: TaskLog): boolean {
  const [open] = openCalls;
  return (
    !agent &&
    !turnEnd &&
    (open?.stage === 'asked' || (open?.stage === 'waiting' && !open.child))
  );
}

/** A message that follows must find the question open, to be taken as its answer. */
export async function untilAsked(
  activity: Activity,
  end: Promise<TurnEnd>
): Promise<void> {
  const over = new AbortController();
  const asked = activity.until(
    () =>
      activity.question !== undefined || activity.phase.name === 'preparing',
    over.signal
  );
  await Promise.race([asked, end]).finally(() => over.abort());
}

export async function hasKeptRun(
  log: TaskLog,
  workspace: Workspace
): Promise<boolean> {
  return (
    (await runOfOpenCall(log, workspace)) !== undefined ||
    (await runsLeftBy(log, workspace)).length > 0
  );
}

/** Follows the code that an earlier driver's calls had left running. */
export async function adoptLeftRuns(turn: TurnContext): Promise<void> {
  const { left, log, unfinished, workspace } = turn;
  for (const { row, kept, notebook } of await runsLeftBy(log, workspace)) {
    const { cellId } = kept;
    const { path } = await workspace.notebook(notebook);
    const run = kept.join();
    unfinished.set(path, { run, cellId });
    const done = run.done.then(() => unfinished.delete(path));
    left.add({ callId: row.call.id, run, notebook, cellId });
    const recorder = new Recorder(turn);
    await recorder.resume();
    await recorder.close();
    if (kept.ended) {
      await done;
    }
  }
}

/** Takes the results of the code that ran on without a driver. It starts nothing, and asks no model. */
export async function collectResults(turn: TurnContext): Promise<TurnEnd> {
  const { host, log } = turn;
  await finishStartedCall(turn, { goesOn: false });
  closeOpenCalls(log);
  await deliverLateResults(turn);
  return log.state.turnEnd ?? pause(log, host);
}

/** Ends a turn whose driver has gone. */
export function pause(log: TaskLog, { trans }: Host): TurnEnd {
  closeOpenCalls(log);
  returnMode(log);
  const { agent, driver } = log.state;
  const end: TurnEnd = {
    status: 'stopped',
    text:
      driver === 'background'
        ? trans.__('The agent paused, because its background run was cut off.')
        : trans.__('The agent paused when its page was closed.'),
    remedy: agent ? undefined : 'continue'
  };
  log.add({ type: 'turn-ended', ...end });
  return end;
}
