import { ModelError } from '../model/model';
import { Remedy, TurnEnd } from '../task/entry';
import { LogConflict } from '../task/store';
import { messageOf } from '../workspace/errors';
import { answerOpenCalls } from './calls/dispatch';
import { closeOpenCalls } from './calls/close';
import { endOfTurn, reminderDue } from './ending';
import { requestReply } from './reply';
import { Paused, Session } from './session';

/** Runs a task from wherever its log stands until its turn ends, and logs how. */
export async function runTurn(session: Session): Promise<TurnEnd> {
  const end = await loop(session).catch(error => endAfter(error, session));
  session.log.add({ type: 'turn-ended', ...end });
  session.activity.enter({ name: 'idle' });
  return end;
}

async function loop(session: Session): Promise<TurnEnd> {
  const { host, log, signal } = session;
  for (;;) {
    await answerOpenCalls(session);
    signal.throwIfAborted();
    const { parent, completion } = log.state;
    // What the user has typed meanwhile is for the parent of a finished subtask.
    if (!parent || completion === undefined) {
      deliverMessages(session);
    }
    const reminder = reminderDue(log, host.settings());
    if (reminder) {
      log.add({ type: 'reminder', text: reminder });
    }
    const end = endOfTurn(log, host.settings(), host.trans);
    if (end) {
      return end;
    }
    log.add(await requestReply(session));
  }
}

function deliverMessages({ inbox, log, briefer }: Session): void {
  for (const text of inbox.takeAll()) {
    log.add({ type: 'user', text });
    briefer.refresh();
  }
}

function endAfter(error: unknown, session: Session): TurnEnd {
  const { activity, host, log, signal } = session;
  if (error instanceof Paused) {
    return { ...error.end, partial: undefined };
  }
  if (error instanceof LogConflict) {
    throw error;
  }
  closeOpenCalls(log);
  const { phase } = activity;
  const partial =
    (phase.name === 'requesting' && phase.draft.text) || undefined;
  return signal.aborted
    ? {
        status: 'stopped',
        text: host.trans.__('Stopped.'),
        remedy: 'continue',
        partial
      }
    : {
        status: 'error',
        text: messageOf(error),
        remedy: remedyFor(error),
        partial
      };
}

function remedyFor(error: unknown): Remedy {
  const kind = error instanceof ModelError ? error.kind : undefined;
  if (kind === 'no-native-tools') {
    return 'use-xml';
  }
  return kind === 'settings' ? 'settings' : 'retry';
}
