import { MockModel } from '../mock';
import { textOf } from '../mock/check';

export const DONE = { text: 'Done.' };

/** A reply that makes one call. */
export function call(name: string, args: Record<string, unknown> = {}) {
  return { calls: [{ name, args }] };
}

/** A step that replies once `action` is done: what the user does while the model thinks. */
export function after<Reply>(action: () => Promise<unknown>, reply: Reply) {
  return () => action().then(() => reply);
}

/** The last `count` tool results that the model was sent. */
export function results(model: MockModel, count: number): string[] {
  const messages = model.requests.at(-1)?.body.messages ?? [];
  return messages
    .filter(({ role }) => role === 'tool')
    .map(textOf)
    .slice(-count);
}
