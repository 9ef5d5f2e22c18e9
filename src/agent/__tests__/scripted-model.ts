import { encode } from 'gpt-tokenizer';
import { ModelError } from '../../model/model';
import { untilAborted } from '../../base/abort';

export const tokensIn = text => encode(text).length;

/** A reply that makes one call. Pass several to `all` for one reply with many. */
export const call = (name, args = {}) => ({ calls: [{ name, args }] });
export const all = (...replies) => ({
  calls: replies.flatMap(reply => reply.calls)
});

/**
 * A model for tests, as strict as a provider about pairing and its window.
 * A step is a text, a reply, an error to throw, or a function of the request that gives one.
 */
export class ScriptedModel {
  readonly requests = [];
  readonly violations = [];
  /** Answers requests without tools. */
  summarize: (request) => unknown = () => 'Notes on the work so far.';
  /** Answers once the script has run out. */
  otherwise: (request) => unknown;
  private readonly steps = [];
  private readonly counted = new Map<string, number>();
  private calls = 0;

  constructor(private readonly window: number) {}

  script(...steps) {
    this.steps.push(...steps);
  }

  /** The text of the last message of a request, by default of the latest. */
  last(index = -1) {
    return this.requests.at(index).messages.at(-1).text;
  }

  async *stream(request, signal) {
    const input = this.tokensOf(request);
    this.check(request, input);
    const summarizing = request.messages[0].text.startsWith('<transcript>');
    if (!summarizing) {
      this.requests.push(request);
    }
    const step = summarizing
      ? this.summarize
      : (this.steps.shift() ?? this.otherwise);
    const given = await untilAborted(
      Promise.resolve(typeof step === 'function' ? step(request) : step),
      signal
    );
    if (given === undefined) {
      this.refuse(`The script has no reply to: ${this.last()}`);
    }
    if (given instanceof Error) {
      throw given;
    }
    const {
      text,
      calls = [],
      hold,
      usage
    } = typeof given === 'string' ? { text: given } : given;
    if (text) {
      yield { type: 'text', text };
    }
    for (const { name, args, id = `call_${++this.calls}` } of calls) {
      const json = typeof args === 'string' ? args : JSON.stringify(args);
      yield { type: 'call', call: { id, name, arguments: json } };
    }
    await untilAborted(Promise.resolve(hold), signal);
    yield { type: 'usage', usage: usage ?? { input, output: 10, cost: 0.01 } };
  }

  tokensOf({ system, tools, messages }) {
    const texts = [
      system,
      JSON.stringify(tools),
      ...messages.map(({ text, calls = [] }) => text + JSON.stringify(calls))
    ];
    texts.forEach(text =>
      this.counted.set(text, this.counted.get(text) ?? tokensIn(text))
    );
    return texts.reduce((sum, text) => sum + 4 + this.counted.get(text), 0);
  }

  private check({ messages }, tokens) {
    if (tokens > this.window) {
      this.refuse(`${tokens} tokens exceed the window.`);
    }
    if (messages[0]?.role !== 'user' || messages.at(-1).role === 'assistant') {
      this.refuse(
        'A request starts with the user, and does not end with the model.'
      );
    }
    let open = [];
    for (const message of messages) {
      if (
        message.role === 'tool'
          ? open.shift() !== message.callId
          : open.length > 0
      ) {
        this.refuse('A call and its result are not paired.');
      }
      open = message.calls?.map(({ id }) => id) ?? open;
    }
    if (open.length > 0) {
      this.refuse('A call has no result.');
    }
  }

  private refuse(reason) {
    this.violations.push(reason);
    throw new ModelError('other', reason);
  }
}
