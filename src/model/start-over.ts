import { ModelEvent } from './model';

/** Takes back what a reply has shown so far, and shows this in its place. No request is sent. */
export function* startOver(
  reasoning: string,
  text: string
): Generator<ModelEvent> {
  yield { type: 'retry', at: Date.now(), attempt: 0, cause: '' };
  yield { type: 'reasoning', text: reasoning };
  yield { type: 'text', text };
}
