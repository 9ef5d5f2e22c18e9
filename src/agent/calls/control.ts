import { Control, SlowChoice } from '../../tools/tool';
import { within } from '../../base/abort';
import { TurnContext } from '../turn-context';
import { Recorder } from './undo-recorder';

/** What one running call may ask of its task. */
export function controlFor(
  turn: TurnContext,
  callId: string,
  recorder: Recorder
): Control {
  const { activity, signal } = turn;
  return {
    report(progress) {
      const { phase } = activity;
      // A run that was left behind may still report.
      if (phase.name === 'calling' && phase.callId === callId) {
        activity.enter({ ...phase, ...progress });
      }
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
