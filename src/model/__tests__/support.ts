import { chunk, framed } from '../../../ui-tests/mock/reply';
import { english } from '../../base/translation';
import { chat } from '../chat';
import { connect } from '../connect';
import { messages } from '../messages';
import { formatOf } from '../presets';
import { responses } from '../responses';

export const PROFILE = {
  id: 'p',
  name: 'Scripted',
  provider: 'openai-compatible',
  baseUrl: 'http://127.0.0.1/v1',
  model: 'scripted-model',
  protocol: 'native',
  failedToolTest: null,
  contextWindow: null,
  vision: null,
  compact: null,
  hideVendor: false,
  wireFormat: null,
  reasoningEffort: null,
  maxOutput: null,
  timeout: null
};

const RUN = {
  name: 'execute_cell',
  description: 'Run code.',
  parameters: { type: 'object', properties: { code: { type: 'string' } } }
};

export const user = (text, images = []) => ({ role: 'user', text, images });

export const assistant = (text, calls = [], replay = undefined) => ({
  role: 'assistant',
  text,
  calls,
  replay
});

export const result = (callId, text = 'ok', images = []) => ({
  role: 'tool',
  callId,
  name: 'execute_cell',
  text,
  images
});

export const call = (id, json = '{"code":"1"}', name = 'execute_cell') => ({
  id,
  name,
  arguments: json
});

export const requestOf = (...messages) => ({
  system: 'Be brief.',
  messages: messages.length > 0 ? messages : [user('Hello')],
  tools: [RUN]
});

/** A connection straight to `url`, or through a stand-in for `fetch`. */
export function connectTo(
  { url = PROFILE.baseUrl, fetch = globalThis.fetch },
  { profile = {}, retry = false, ...endpoint } = {}
) {
  const whole = { ...PROFILE, baseUrl: url, ...profile };
  return connect(
    {
      profile: whole,
      protocol: whole.protocol,
      wire: { chat, responses, messages }[formatOf(whole)],
      timeout: 0,
      contextWindow: 128_000,
      vision: true,
      selfHosted: true,
      transport: { url, fetch },
      trans: english,
      ...endpoint
    },
    { retry }
  );
}

/** The shortest stream that says "Hi". */
export const helloIn = format =>
  ({
    chat: [chunk({ content: 'Hi' }), chunk({}, 'stop')],
    responses: [
      { type: 'response.output_text.delta', delta: 'Hi' },
      { type: 'response.completed' }
    ],
    messages: [
      {
        type: 'content_block_delta',
        delta: { type: 'text_delta', text: 'Hi' }
      },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' } }
    ]
  })[format];

/** An endpoint that answers with `respond(body)`: a response, or the events of a stream. */
export function answering(respond) {
  const bodies = [];
  const fetch = async (_url, init) => {
    bodies.push(JSON.parse(init.body));
    const answer = respond(bodies.at(-1));
    return answer instanceof Response
      ? answer
      : new Response(answer.map(framed).join(''), {
          headers: { 'content-type': 'text/event-stream' }
        });
  };
  return { fetch, bodies };
}

/** All that a stream gives, and what it throws. */
export async function gather(stream, onEvent?) {
  const events = [];
  let error;
  try {
    for await (const event of stream) {
      events.push(event);
      onEvent?.(event);
    }
  } catch (thrown) {
    error = thrown;
  }
  const standing = events.slice(
    events.findLastIndex(event => event.type === 'retry') + 1
  );
  const of = type => standing.filter(event => event.type === type);
  const joined = type =>
    of(type)
      .map(event => event.text)
      .join('');
  return {
    error,
    text: joined('text'),
    reasoning: joined('reasoning'),
    calls: of('call').map(event => event.call),
    previews: of('partial-call').map(event => event.call),
    notices: of('notice').map(event => event.text),
    retries: events.filter(event => event.type === 'retry' && event.attempt),
    usage: of('usage')[0]?.usage,
    replay: of('replay')[0]?.replay
  };
}

export function ask({ model }, request = requestOf()) {
  return gather(model.stream(request, new AbortController().signal));
}
