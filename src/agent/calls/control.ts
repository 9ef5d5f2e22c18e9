import { Kernel } from '../../notebook/kernel';
import { UserMessage } from '../../task/attachment';
import { Control, Progress, SlowChoice, Withdrawal } from '../../tools/tool';
import { within } from '../../base/abort';
import { TurnContext } from '../turn-context';
import { deliverable } from '../turn-mode';
import { Recorder } from './undo-recorder';

/** What one running call may ask of its task. */
export function controlFor(
  turn: TurnContext,
  callId: string,
  recorder: Recorder
): Control {
  const { activity, inbox, signal } = turn;
  const report = (progress: Progress): void => {
    if (progress.run) {
      recorder.noteSent();
    }
    const { phase } = activity;
    // A run that was left behind may still report.
    if (phase.name === 'calling' && phase.callId === callId) {
      activity.enter({ ...phase, ...progress });
    }
  };
  // The user has approved the call in spite of these.
  const earlier = inbox.waiting;
  return {
    report,
    async whenFree(kernel) {
      const queued = kernel.status === 'busy';
      report({ queued, run: null });
      const withdrawal = await whenFree(kernel, earlier, turn);
      report({ queued: false });
      if (queued) {
        await recorder.close();
      }
      signal.throwIfAborted();
      return withdrawal;
    },
    willRun: (notebook, code) => recorder.willRun(notebook, code),
    whenSlow: work => whenSlow(turn, work),
    ask: (text, suggestions) =>
      activity.ask<string>(
        answer => ({ kind: 'followup', text, suggestions, answer }),
        signal
      ),
    delegate: subtask => turn.delegate(subtask)
  };
}

/** A new message ends the wait, since it may say not to run the code. */
async function whenFree(
  kernel: Kernel,
  earlier: readonly UserMessage[],
  { inbox, log, signal }: TurnContext
): Promise<Withdrawal | undefined> {
  const message = new AbortController();
  const check = (): void => {
    if (deliverable(inbox, log).some(it => !earlier.includes(it))) {
      message.abort();
    }
  };
  const unsubscribe = inbox.subscribe(check);
  check();
  try {
    message.signal.throwIfAborted();
    return await kernel.whenFree(AbortSignal.any([signal, message.signal]));
  } catch (error) {
    if (!message.signal.aborted) {
      throw error;
    }
    return { status: 'held-back' };
  } finally {
    unsubscribe();
  }
}

async function whenSlow(
  { activity, host, signal }: TurnContext,
  work: Promise<unknown>
): Promise<SlowChoice | undefined> {
  const ended = new AbortController();
  const finished = work.then(() => ended.abort());
  const seconds = host.settings().cellTimeout;
  await (seconds > 0 ? within(finished, seconds * 1000) : finished);
  const over = AbortSignal.any([signal, ended.signal]);
  if (over.aborted) {
    return undefined;
  }
  return activity
    .ask<SlowChoice>(answer => ({ kind: 'slow', answer }), over)
    .catch(() => undefined);
}
