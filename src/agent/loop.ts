import { ModelError } from '../model/model';
import { Remedy, TurnEnd } from '../task/entry';
import { LogConflict } from '../task/store';
import { messageOf } from '../base/errors';
import { checkAnswer } from './answer/check';
import { storeAttachments } from './attachments';
import { answerOpenCalls } from './calls/dispatch';
import { closeOpenCalls } from './calls/close';
import { deliverLateResults } from './calls/late-results';
import { throwIfHandedOver } from './driving/hand-over';
import { endOfTurn } from './ending';
import { requestReply } from './reply';
import { agentIdFor } from './task-profile';
import { Paused, TurnContext } from './turn-context';
import { borrowMode, deliverable, returnMode } from './turn-mode';

/** Runs a task from wherever its log stands until its turn ends, and logs how. */
export async function runTurn(turn: TurnContext): Promise<TurnEnd> {
  if (turn.inbox.waiting.length === 0) {
    borrowMode(turn.log);
  }
  const end = await loop(turn).catch(error => endAfter(error, turn));
  returnMode(turn.log);
  turn.log.add({ type: 'turn-ended', ...end });
  turn.activity.enter({ name: 'idle' });
  return end;
}

async function loop(turn: TurnContext): Promise<TurnEnd> {
  const { host, log, signal } = turn;
  for (;;) {
    await answerOpenCalls(turn);
    signal.throwIfAborted();
    await deliverLateResults(turn);
    const { parent, completion } = log.state;
    // What the user has typed meanwhile is for the parent of a finished subtask.
    if (!parent || completion === undefined) {
      await deliverMessages(turn);
    }
    const agent = agentIdFor(log, host);
    const end = await (agent && host.promptAgent
      ? host.promptAgent(agent, turn)
      : step(turn));
    if (end) {
      return end;
    }
  }
}

/** Ends the turn, or else gets the model's next reply. */
async function step(turn: TurnContext): Promise<TurnEnd | undefined> {
  // While its code runs, the model can neither compute a figure nor finish a todo.
  const pause = turn.left.isEmpty ? await checkAnswer(turn) : undefined;
  const end = pause ?? endOfTurn(turn);
  if (!end) {
    turn.log.add(await requestReply(turn));
  }
  return end;
}

/** A message leaves the queue only once it is logged, so a failure or Stop loses none. */
async function deliverMessages(turn: TurnContext): Promise<void> {
  const { inbox, log, setupBuilder } = turn;
  for (let message; (message = deliverable(inbox, log)[0]);) {
    setupBuilder.refresh();
    const attachments = message.attachments?.length
      ? await storeAttachments(message.attachments, turn)
      : undefined;
    // The user may have taken it out of the queue meanwhile.
    if (inbox.waiting.includes(message)) {
      inbox.remove(inbox.waiting.indexOf(message));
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

function endAfter(error: unknown, turn: TurnContext): TurnEnd {
  const { activity, host, log, signal } = turn;
  throwIfHandedOver(signal);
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
