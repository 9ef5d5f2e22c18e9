import { Agent } from './agent';
import { Conversation } from './conversation';

/** Calls `listener` after each turn, with the time at which that began, in ms since 1970. */
export function onTurnEnd(
  agent: Agent,
  listener: (conversation: Conversation, since: number) => void
): void {
  const began = new WeakMap<Conversation, number>();
  agent.subscribe(() => {
    for (const conversation of agent.conversations) {
      const since = began.get(conversation);
      if (conversation.running && since === undefined) {
        began.set(conversation, Date.now());
      } else if (!conversation.running && since !== undefined) {
        began.delete(conversation);
        listener(conversation, since);
      }
    }
  });
}
