import { Question } from '../agent/activity';
import { Agent } from '../agent/agent';
import { Conversation } from '../agent/conversation';
import { TurnEnd } from '../task/entry';
import { isInteractive } from './terminal/input';
import { askUser, OpenQuestion } from './terminal/questions';

/** A turn that stands still at a question, which stays open in its log. */
export interface Waiting {
  status: 'waiting';
  question: OpenQuestion;
}

/** Has `stop` end whatever the agent does, as Stop would. */
export function stopOn(stop: AbortSignal, agent: Agent): void {
  stop.addEventListener('abort', () =>
    agent.conversations.forEach(conversation => void conversation.stop())
  );
}

/** Sees a turn to its end, or to a question that nobody is there to answer. */
export async function followTurn(
  conversation: Conversation,
  end: Promise<TurnEnd>,
  stop: AbortSignal
): Promise<TurnEnd | Waiting> {
  for (;;) {
    const next = await nextQuestion(conversation, end);
    if (!('kind' in next)) {
      return next;
    }
    if (next.kind === 'slow') {
      next.answer('wait');
    } else if (!(isInteractive() && (await askUser(next, stop)))) {
      return stop.aborted ? end : leaveOpen(conversation, next);
    }
  }
}

function nextQuestion(
  conversation: Conversation,
  end: Promise<TurnEnd>
): Promise<Question | TurnEnd> {
  let unsubscribe = (): void => undefined;
  const asked = new Promise<Question>(resolve => {
    const check = (): void => {
      const { question } = conversation.root.active.activity;
      if (question) {
        resolve(question);
      }
    };
    unsubscribe = conversation.subscribe(check);
    check();
  });
  return Promise.race([end, asked]).finally(unsubscribe);
}

async function leaveOpen(
  { root }: Conversation,
  question: OpenQuestion
): Promise<Waiting> {
  await Promise.all(root.tree.map(({ log }) => log.saved()));
  return { status: 'waiting', question };
}
