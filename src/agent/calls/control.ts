import { Kernel } from '../../notebook/kernel';
import { UserMessage } from '../../task/attachment';
import { Control, Progress, SlowChoice, Withdrawal } from '../../tools/tool';
import { sleep } from '../../base/abort';
import { messageOf } from '../../base/errors';
import { labelOfOpenCall } from '../driving/kept-runs';
import { TurnContext } from '../turn-context';
import { deliverable } from '../turn-mode';
import { Recorder } from './undo-recorder';

/** A cell that ends within this time after a message is answered whole, which saves a request. */
const MESSAGE_GRACE_MS = 1000;

/** What one running call may ask of its task. */
export function controlFor(
  turn: TurnContext,
  callId: string,
  recorder: Recorder
): Control {
  const { activity, host, inbox, log, signal } = turn;
  const report = (progress: Progress): void => {
    const { run } = progress;
    if (run) {
      recorder.noteSent();
      run.keep?.(labelOfOpenCall(log)).then(
        () => report({ kept: run }),
        (error: unknown) =>
          host.record(
            `The server is not keeping the output: ${messageOf(error)}`
          )
      );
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
    runMetadata: () => recorder.runMetadata,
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
  turn: TurnContext,
  work: Promise<unknown>
): Promise<SlowChoice | undefined> {
  const over = new AbortController();
  const signal = AbortSignal.any([turn.signal, over.signal]);
  const ends = [work.then(() => undefined), askWhenSlow(turn, signal)];
  if (turn.activity.progress.run) {
    ends.push(messageWaits(turn, signal).then(() => 'go-on'));
  }
  try {
    return await Promise.race(ends);
  } catch (error) {
    if (!turn.signal.aborted) {
      throw error;
    }
    return undefined;
  } finally {
    over.abort();
  }
}

async function askWhenSlow(
  { activity, host }: TurnContext,
  signal: AbortSignal
): Promise<SlowChoice | undefined> {
  const seconds = host.settings().cellTimeout;
  await sleep(seconds > 0 ? seconds * 1000 : Infinity, signal);
  return activity.ask<SlowChoice>(answer => ({ kind: 'slow', answer }), signal);
}

/** Resolves once a message has waited long enough, unless it is taken back or the code waits for the user. */
async function messageWaits(
  { activity, inbox, log }: TurnContext,
  signal: AbortSignal
): Promise<void> {
  const waits = (): boolean => deliverable(inbox, log).length > 0;
  do {
    await inbox.until(waits, signal);
    await sleep(MESSAGE_GRACE_MS, signal);
  } while (!waits() || activity.progress.awaitsInput);
}
