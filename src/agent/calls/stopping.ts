import { within } from '../../base/abort';
import { RunOutcome } from '../../notebook/kernel';
import { CallStatus } from '../../task/entry';
import { TaskLog } from '../../task/log';
import { isStillRunning } from '../../task/rows';
import { Progress, Proposal } from '../../tools/tool';
import { TurnContext } from '../turn-context';
import { CallEnd } from './result';

/** How long interrupted code gets to end before its card says that it is still running. */
const GRACE_MS = 300;

type Fate = Pick<CallEnd, 'status' | 'text'>;

/** What has really become of a stopped call's code. An interrupt is only a request. */
export async function fateAfterStop(
  { code, outside }: Proposal,
  { run }: Progress
): Promise<Fate> {
  if (run === null) {
    return {
      status: 'stopped',
      text: 'The code that was waiting for the kernel was withdrawn, and has not run.'
    };
  }
  if (!run && outside && code === undefined) {
    return {
      status: 'unknown',
      text: 'It was asked to cancel, but may have had its effect all the same.'
    };
  }
  if (!run) {
    const text = code === undefined ? '' : 'Its code was interrupted.';
    return { status: 'stopped', text };
  }
  const outcome = await within(run.done, GRACE_MS);
  return outcome
    ? fateOf(outcome)
    : {
        status: 'running',
        text: 'Its code has not obeyed the interrupt so far, and is still running.'
      };
}

/** Looks after the code of a call that has ended before it, so that the model learns how it ends. */
export function followLeftCode(
  callId: string,
  status: CallStatus,
  { activity, left, log }: TurnContext
): void {
  const { run, leftAs } = activity.progress;
  if (!run) {
    return;
  }
  if (status === 'running') {
    void run.done.then(outcome =>
      log.add({ type: 'code-ended', callId, ...fateOf(outcome) })
    );
  }
  // An outside agent cannot be woken.
  if (leftAs && !log.state.agent) {
    left.add({ callId, run, ...leftAs });
  } else {
    left.remove(run);
  }
}

/** For stopped code that an earlier page left running, which this one does not follow. */
export function logUnknownEnds(log: TaskLog): void {
  for (const row of log.rows.filter(isStillRunning)) {
    log.add({
      type: 'code-ended',
      callId: row.call.id,
      status: 'unknown',
      text: 'The page was closed, so the outcome of its code is unknown.'
    });
  }
}

function fateOf({ status }: RunOutcome): Fate {
  return status === 'ok'
    ? { status: 'ran-on', text: 'Its code has run to its end all the same.' }
    : { status: 'stopped', text: 'Its code was interrupted.' };
}
