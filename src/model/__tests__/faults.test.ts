import { chunk } from '../../../ui-tests/mock/reply';
import { english } from '../../base/translation';
import { endpointOf } from '../connect';
import { ModelError } from '../model';
import { RetryingModel, Unreachable } from '../retry';
import {
  answering,
  ask,
  assistant,
  call,
  connectTo,
  gather,
  PROFILE,
  requestOf,
  result,
  user
} from './support';

const HELLO = [chunk({ content: 'Hi' }, 'stop')];
const error = (message, rest = {}) => ({ error: { message, ...rest } });
const refusal = (status, body, headers?) =>
  Response.json(body, { status, headers });
const faultOf = async respond =>
  (await ask(connectTo(answering(respond)))).error;

describe('a refusal', () => {
  test.each([
    [
      401,
      error('Incorrect API key'),
      'settings',
      /API key.*401 Incorrect API key$/
    ],
    [
      400,
      [error('API key not valid')],
      'settings',
      /API key.*400 API key not valid$/
    ],
    [404, error('model "x" not found'), 'settings', /model was not found/],
    [404, { detail: 'Not Found' }, 'settings', /ends in \/v1.*404 Not Found$/],
    [301, '', 'settings', /Check the URL/],
    [402, error('Insufficient Balance'), 'settings', /credit or quota/],
    [
      429,
      error('Pay up', { type: 'insufficient_quota' }),
      'settings',
      /credit or quota/
    ],
    [
      429,
      error('Cap', { details: { error_code: 'enforced_spend_limit_reached' } }),
      'settings',
      /quota/
    ],
    [407, error('Sign in'), 'settings', /proxy wants/],
    [429, error('Slow down'), 'passing', /rate limit/],
    [529, error('Overloaded'), 'passing', /busy/],
    [400, error('Failed', { code: 'tool_use_failed' }), 'passing', /Failed/],
    [
      400,
      error('Long', { code: 'context_length_exceeded' }),
      'overflow',
      /too long/
    ],
    [400, error('prompt is too long'), 'overflow', /too long/],
    [
      400,
      { object: 'error', message: 'too large for model with 8192' },
      'overflow',
      /8192/
    ],
    [
      500,
      error('Full', { type: 'exceed_context_size_error' }),
      'overflow',
      /too long/
    ],
    [
      413,
      error('Shrink it', { code: 'rate_limit_exceeded' }),
      'overflow',
      /Shrink it/
    ],
    [400, error('gemma does not support tools'), 'no-native-tools', /XML/],
    [
      400,
      error('Unrecognized request argument supplied: tools'),
      'no-native-tools',
      /XML/
    ],
    [
      400,
      error('"auto" tool choice requires --enable-auto-tool-choice'),
      'no-native-tools',
      /XML/
    ],
    [500, error('tools param requires --jinja flag'), 'no-native-tools', /XML/],
    [
      404,
      error('No endpoints found that support tool use'),
      'no-native-tools',
      /XML/
    ],
    [400, error('No tools here'), 'no-native-tools', /XML/],
    [400, error('Bad request'), 'other', /no function calling.*XML/],
    [403, error('Your input was flagged by moderation'), 'other', /flagged/],
    [
      422,
      { object: 'error', message: { detail: [{ msg: 'Odd' }] } },
      'other',
      /Odd/
    ]
  ])('%i %j is sorted as %s', async (status, body, kind, message) => {
    const fault = await faultOf(() => refusal(status, body));
    expect(fault).toBeInstanceOf(ModelError);
    expect(fault).toMatchObject({
      kind,
      message: expect.stringMatching(message)
    });
  });

  test.each([
    [error('Provider down', { code: 502 }), 'passing'],
    [error('maximum context length is 8192'), 'overflow'],
    [{ x_groq: { error: 'over capacity' } }, 'passing'],
    [{ choices: [{ error: { code: 402, message: 'No credits' } }] }, 'settings']
  ])('inside a stream, %j is sorted as %s', async (event, kind) => {
    expect((await faultOf(() => [chunk({ content: 'Hi' }), event])).kind).toBe(
      kind
    );
  });

  test('a web page in place of a reply points to the URL', async () => {
    const headers = { 'content-type': 'text/html' };
    const fault = await faultOf(() => new Response('<p>Hi', { headers }));
    expect(fault.message).toContain('Check the URL');
  });

  test.each([
    [{ 'retry-after': '7' }, {}, 7000],
    [{ 'retry-after': '7', 'retry-after-ms': '250' }, {}, 250],
    [{ 'retry-after': 'Thu, 01 Jan 2015 00:00:00 GMT' }, {}, 0],
    [{}, [error('Wait', { details: [{ retryDelay: '1.5s' }] })], 1500],
    [{}, {}, undefined]
  ])('with %j and %j asks for a wait of %s', async (headers, body, wait) => {
    expect(
      (await faultOf(() => refusal(429, body, headers))).retryAfterMs
    ).toBe(wait);
  });
});

describe('an endpoint that wants another form', () => {
  const replay = {
    endpoint: `${PROFILE.baseUrl} ${PROFILE.model}`,
    fields: { message: { reasoning_content: 'Hm' }, calls: [] }
  };
  const request = requestOf(
    user('Go', [{ mimeType: 'image/png', base64: 'AAAA' }]),
    assistant('Well', [], replay),
    user('Go'),
    assistant('', [call('call_1')]),
    result('call_1'),
    user('And?')
  );

  test.each([
    ['extra_forbidden: stream_options', body => !body.stream_options],
    [
      'Function tools with reasoning_effort are not supported',
      body => body.reasoning_effort === 'none'
    ],
    [
      'The reasoning_content must be passed back',
      body => 'reasoning_content' in body.messages[4]
    ],
    [
      "property 'reasoning_content' is unsupported",
      body => !body.messages[2].reasoning_content
    ],
    [
      'Function call is missing a thought_signature',
      body => body.messages[4].tool_calls[0].extra_content
    ],
    [
      'Tool call id was call_1 but must be a-z, with a length of 9',
      body => body.messages[5].tool_call_id.length === 9
    ],
    [
      "Unexpected role 'user' after role 'tool'",
      body => body.messages[6].role === 'assistant'
    ],
    [
      'image input is not supported',
      body => typeof body.messages[1].content === 'string'
    ]
  ])('gets it from then on: %s', async (message, accepts) => {
    const endpoint = answering(body =>
      accepts(body) ? HELLO : refusal(400, error(message))
    );
    const connection = connectTo(endpoint);
    expect(await ask(connection, request)).toMatchObject({
      text: 'Hi',
      retries: [{}]
    });
    expect(await ask(connection, request)).toMatchObject({
      text: 'Hi',
      retries: []
    });
  });

  test('is reported if that does not help, and nothing is given up', async () => {
    const endpoint = answering(() => refusal(400, error('Bad image')));
    const connection = connectTo(endpoint);
    expect((await ask(connection, request)).error.message).toContain(
      'Bad image'
    );
    expect(endpoint.bodies).toHaveLength(2);
    expect(connection.body(request)).toEqual(endpoint.bodies[0]);
  });
});

describe('retrying', () => {
  beforeEach(() => jest.useFakeTimers({ now: 0 }));
  afterEach(() => jest.useRealTimers());

  async function run(faults, { stopOnRetry = false } = {}) {
    const times = [];
    const stop = new AbortController();
    const model = {
      async *stream() {
        times.push(Date.now());
        if (faults.length > 0) {
          throw faults.shift();
        }
        yield { type: 'text', text: 'Hi' };
      }
    };
    const reply = gather(
      new RetryingModel(model, english).stream(requestOf(), stop.signal),
      () => stopOnRetry && setTimeout(() => stop.abort('stopped'), 1)
    ).then(outcome => ({ ...outcome, endedAt: Date.now() }));
    await jest.runAllTimersAsync();
    return { ...(await reply), times };
  }
  const busy = (wait?) => new ModelError('passing', 'Busy', wait);

  test('waits as long as it says, longer each time', async () => {
    const { text, retries, times } = await run([busy(), busy(), busy(30_000)]);
    expect(text).toBe('Hi');
    expect(retries).toMatchObject(
      [1, 2, 3].map(attempt => ({ attempt, cause: 'Busy' }))
    );
    expect(retries.map(({ at }) => at)).toEqual(times.slice(1));
    expect(times[2] - times[1]).toBeGreaterThan(times[1]);
    expect(times[3] - times[2]).toBe(30_000);
  });

  test('gives up after six tries', async () => {
    const { error } = await run(Array(9).fill(busy()));
    expect(error.message).toMatch(/failed 6 times.*Busy/);
  });

  test('does not sit out a wait of an hour', async () => {
    const { error, times } = await run([busy(3_600_000)]);
    expect(error.message).toContain('Try again in 60 minutes');
    expect(times).toHaveLength(1);
  });

  test('names a wait of a day in hours', async () => {
    const { error } = await run([busy(86_400_000)]);
    expect(error.message).toContain('about 24 hours');
  });

  test('soon puts an unreachable server down to the settings', async () => {
    const { error, times } = await run(Array(9).fill(new Unreachable('No')));
    expect([error.kind, times.length]).toEqual(['settings', 3]);
  });

  test('leaves other faults alone', async () => {
    const fault = new ModelError('settings', 'Bad key');
    expect(await run([fault])).toMatchObject({ error: fault, retries: [] });
  });

  test('stops at once in a wait, and sends nothing later', async () => {
    const reply = await run([busy(30_000)], { stopOnRetry: true });
    expect(reply).toMatchObject({ error: 'stopped', endedAt: 1, times: [0] });
  });
});

test('the window is the profile’s, else the endpoint’s, else the price table’s', async () => {
  const windowOf = async (profile, told) => {
    const facts = { contextWindow: told, vision: null, selfHosted: false };
    return (await endpointOf({ ...PROFILE, ...profile }, facts, {}, english))
      .contextWindow;
  };
  expect(await windowOf({ contextWindow: 8000 }, 4096)).toBe(8000);
  expect(await windowOf({ model: 'claude-3-haiku' }, 4096)).toBe(4096);
  expect(await windowOf({ model: 'claude-3-haiku' }, null)).toBe(200_000);
});
