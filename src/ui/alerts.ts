import { Agent } from '../agent/agent';
import { Conversation } from '../agent/conversation';
import { Translation } from '../base/translation';
import { openCallRow } from './chat/items';

/** Something to tell a user who is not watching the chat. */
export interface Alert {
  kind: 'waiting' | 'done' | 'stopped' | 'error';
  text: string;
}

/**
 * Calls `listener` with an alert when a conversation starts to wait for the user or ends
 * a turn, and without one when it continues. Returns a function that stops watching.
 */
export function watchAlerts(
  agent: Agent,
  trans: Translation,
  listener: (conversation: Conversation, alert?: Alert) => void
): () => void {
  const known = new WeakMap<Conversation, unknown>();
  const ends = new WeakMap<Conversation, unknown>();
  const check = (conversation: Conversation): void => {
    const { running, root, fault } = conversation;
    const end = fault ?? root.log.state.turnEnd;
    const state = running && (waitOf(conversation) ?? true);
    if (!running && !known.get(conversation)) {
      ends.set(conversation, end);
    } else if (state !== known.get(conversation)) {
      known.set(conversation, state);
      // Manual condensing also counts as running, but ends no turn.
      const ended = !running && (fault || end !== ends.get(conversation));
      const alert = ended ? ending : running ? waiting : undefined;
      listener(conversation, alert?.(conversation, trans));
    }
  };
  const checkAll = (): void => agent.conversations.forEach(check);
  checkAll();
  return agent.subscribe(checkAll);
}

/** Identifies the current wait for the user, so that each wait raises only one alert. */
function waitOf({ root }: Conversation): unknown {
  const { question, phase } = root.active.activity;
  const input = phase.name === 'calling' && phase.awaitsInput;
  return question ?? (input ? phase.callId : undefined);
}

function waiting(
  conversation: Conversation,
  trans: Translation
): Alert | undefined {
  if (!waitOf(conversation)) {
    return undefined;
  }
  const { activity, log } = conversation.root.active;
  const { question } = activity;
  const title = openCallRow(log)?.view?.title ?? '';
  const texts = {
    approval: trans.__('Approval needed: %1', title),
    slow: trans.__('Still running: %1', title),
    input: trans.__('A cell is waiting for your input.')
  };
  const text =
    question?.kind === 'followup'
      ? question.text
      : texts[question?.kind ?? 'input'];
  return { kind: 'waiting', text };
}

function ending({ root, fault }: Conversation): Alert | undefined {
  const { agent, turnEnd } = root.log.state;
  // An outside agent tells the user itself how its calls have ended.
  if (agent && !fault) {
    return undefined;
  }
  return fault
    ? { kind: 'error', text: fault }
    : turnEnd && { kind: turnEnd.status, text: turnEnd.text };
}
