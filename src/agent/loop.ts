import { ModelError } from '../model/model';
import { Remedy, TurnEnd } from '../task/entry';
import { LogConflict } from '../task/store';
import { messageOf } from '../base/errors';
import { storeAttachments } from './attachments';
import { answerOpenCalls } from './calls/dispatch';
import { closeOpenCalls } from './calls/close';
import { endOfTurn, reminderDue } from './ending';
import { requestReply } from './reply';
import { Paused, Session } from './turn-context';
import { borrowMode, needsOwnTurn, returnMode } from './turn-mode';

/** Runs a task from wherever its log stands until its turn ends, and logs how. */
export async function runTurn(session: Session): Promise<TurnEnd> {
  if (session.inbox.waiting.length === 0) {
    borrowMode(session.log);
  }
  const end = await loop(session).catch(error => endAfter(error, session));
  returnMode(session.log);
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
      await deliverMessages(session);
    }
    const reminder = reminderDue(log, host.settings());
    if (reminder) {
      log.add({ type: 'reminder', text: reminder });
    }
    const end = endOfTurn(session);
    if (end) {
      return end;
    }
    log.add(await requestReply(session));
  }
}

/** A message leaves the queue only once it is logged, so a failure or Stop loses none. */
async function deliverMessages(session: Session): Promise<void> {
  const { inbox, log, briefer } = session;
  for (let [message] = inbox.waiting; message; [message] = inbox.waiting) {
    if (needsOwnTurn(message, log)) {
      return;
    }
    briefer.refresh();
    const attachments = message.attachments?.length
      ? await storeAttachments(message.attachments, session)
      : undefined;
    // The user may have taken it out of the queue meanwhile.
    if (inbox.waiting[0] === message) {
      inbox.remove(0);
      log.add({
        type: 'user',
        text: message.text,
        ...(attachments && { attachments }),
        ...(message.mode && { mode: message.mode })
      });
      borrowMode(log);
    }
  }
}

function endAfter(error: unknown, session: Session): TurnEnd {
  const { activity, host, log, signal } = session;
  if (error instanceof Paused) {
    return { ...error.end, partial: undefined };
  }
  // A log without a message is neither stored nor shown, so it cannot report the error.
  if (error instanceof LogConflict || !log.begun) {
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
