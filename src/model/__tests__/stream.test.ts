import fc from 'fast-check';
import { MockModel } from '../../../ui-tests/mock';
import { chunk } from '../../../ui-tests/mock/reply';
import {
  answering,
  ask,
  assistant,
  call,
  connectTo,
  gather,
  requestOf,
  result,
  user
} from './support';

const STOP = chunk({}, 'stop');
const NEVER = new Promise(() => {});
const fragment = (rest, name?, json?) =>
  chunk({ tool_calls: [{ ...rest, function: { name, arguments: json } }] });
const replyTo = (events, options?) =>
  ask(
    connectTo(
      answering(() => events),
      options
    )
  );
const said = (...pieces) =>
  replyTo([...pieces.map(content => chunk({ content })), STOP]);

describe('over HTTP', () => {
  let mock: MockModel;
  beforeAll(async () => (mock = await MockModel.start()));
  afterAll(() => mock.close());
  afterEach(() => {
    expect(mock.violations).toEqual([]);
    mock.reset();
  });

  test('a server that never answers can be stopped', async () => {
    const stop = new AbortController();
    mock.script(() => (stop.abort('stopped'), NEVER));
    const { model } = connectTo(mock, { retry: true });
    const reply = await gather(model.stream(requestOf(), stop.signal));
    expect(reply.error).toBe('stopped');
    await mock.requests[0].closed;
  });

  test('comments, CRLF and chunks without choices or delta are skipped', async () => {
    mock.script({
      events: [
        ': OPENROUTER PROCESSING\n\n',
        { choices: [], prompt_filter_results: [] },
        { choices: [{ index: 0, content_filter_results: {} }] },
        `data:${JSON.stringify(chunk({ content: 'Hi', tool_calls: null }))}\r\n\r\n`,
        STOP
      ]
    });
    const reply = await ask(connectTo(mock));
    expect(reply).toMatchObject({ error: undefined, text: 'Hi' });
  });
});

describe('tool calls', () => {
  test.each([
    [
      'interleaved by index',
      [
        fragment({ index: 0, id: 'x' }, 'a', '{"n"'),
        fragment({ index: 1, id: 'y' }, 'b', '{"n"'),
        fragment({ index: 0 }, null, ':1}'),
        fragment({ index: 1, id: '' }, '', ':2}')
      ]
    ],
    [
      'all numbered 0',
      [
        fragment({ index: 0, id: 'x' }, 'a', '{"n":1}'),
        fragment({ index: 0, id: 'y' }, 'b', '{"n"'),
        fragment({ index: 0 }, null, ':2}')
      ]
    ],
    [
      'numbered by fragment',
      [
        fragment({ index: 0, id: 'x' }, 'a', '{"n"'),
        fragment({ index: 1 }, null, ':1}'),
        fragment({ index: 2, id: 'y' }, 'b', '{"n":2}')
      ]
    ],
    [
      'without an index',
      [
        fragment({ id: 'x' }, 'a', '{"n"'),
        fragment({}, null, ':1}'),
        fragment({ id: 'y' }, 'b', '{"n":2}')
      ]
    ],
    [
      'without index or id',
      [fragment({}, 'a', '{"n":1}'), fragment({}, 'b', '{"n":2}')]
    ],
    [
      'sharing one id',
      [
        fragment({ index: 0, id: 'x' }, 'a', '{"n":1}'),
        fragment({ index: 1, id: 'x' }, 'b', '{"n":2}')
      ]
    ],
    [
      'with id and name repeated',
      [
        fragment({ index: 0, id: 'x' }, 'a', '{"n"'),
        fragment({ index: 0, id: 'x' }, 'a', ':1}'),
        fragment({ index: 0 }, 'a', ''),
        fragment({ index: 1, id: 'y' }, 'b', '{"n":2}')
      ]
    ],
    [
      'with objects for arguments',
      [
        fragment({ index: 0, id: 'x' }, 'a', { n: 1 }),
        fragment({ index: 1, id: 'y' }, 'b', { n: 2 })
      ]
    ]
  ])('are told apart when sent %s', async (_, fragments) => {
    const { calls } = await replyTo([...fragments, STOP]);
    expect(calls).toMatchObject([
      { name: 'a', arguments: '{"n":1}' },
      { name: 'b', arguments: '{"n":2}' }
    ]);
    expect(new Set(calls.map(({ id }) => id)).size).toBe(2);
  });

  test('an id that the history already has is replaced', async () => {
    const events = [fragment({ index: 0, id: 'call_0' }, 'a', ''), STOP];
    const { calls } = await ask(
      connectTo(answering(() => events)),
      requestOf(user('Go'), assistant('', [call('call_0')]), result('call_0'))
    );
    expect(calls).toEqual([
      { id: expect.stringMatching(/^[a-z\d]{9}$/), name: 'a', arguments: '{}' }
    ]);
  });

  test.each([
    [null, 'passing'],
    ['error', 'passing'],
    ['length', 'other'],
    ['content_filter', 'other']
  ])('a reply that ends with %s gives none', async (finish, kind) => {
    const whole = fragment({ index: 0, id: 'x' }, 'a', '{}');
    const reply = await replyTo([whole, chunk({}, finish)]);
    expect(reply).toMatchObject({ calls: [], error: { kind } });
  });

  test('a reply cut by a full window is an overflow', async () => {
    const usage = { prompt_tokens: 4000, completion_tokens: 96 };
    const reply = await replyTo([chunk({}, 'length'), { usage }], {
      contextWindow: 4096
    });
    expect(reply.error.kind).toBe('overflow');
  });

  test('a server that ignores `stream` is understood', async () => {
    const message = {
      content: 'Hi',
      tool_calls: [{ id: 'x', function: { name: 'a', arguments: '{}' } }]
    };
    const reply = await replyTo(
      Response.json({ choices: [{ message, finish_reason: 'stop' }] })
    );
    expect(reply).toMatchObject({ text: 'Hi', calls: [{ id: 'x' }] });
  });
});

describe('reasoning', () => {
  test.each(['think', 'thinking', 'thought'])(
    'a leading <%s> is folded away wherever the stream splits',
    async tag => {
      const answer = 'Use `"<think>"` if a < b.</think>';
      const text = `\n<${tag}>a <b> </t</${tag}>\n\n${answer}`;
      for (let cut = 0; cut <= text.length; cut++) {
        expect(await said(text.slice(0, cut), text.slice(cut))).toMatchObject({
          reasoning: 'a <b> </t',
          text: answer
        });
      }
    }
  );

  test('text that only starts like a tag arrives whole', () =>
    fc.assert(
      fc.asyncProperty(
        fc.stringMatching(/^<(t|th|thin|b>)[ a-c<]{0,5}$/),
        async text => {
          expect((await said(...text)).text).toBe(text);
        }
      ),
      { seed: 1, numRuns: 25 }
    ));

  test.each([
    { reasoning_content: 'Hm' },
    { reasoning: 'Hm' },
    { reasoning_text: 'Hm' },
    { reasoning: 'Hm', reasoning_content: 'Hm' },
    {
      content: [{ type: 'thinking', thinking: [{ type: 'text', text: 'Hm' }] }]
    }
  ])('is read from %j', async delta => {
    const answer = chunk({ content: [{ type: 'text', text: 'Hi' }] });
    const reply = await replyTo([chunk(delta), answer, STOP]);
    expect(reply).toMatchObject({ reasoning: 'Hm', text: 'Hi' });
  });

  test('goes back unchanged to its own endpoint, and to no other', async () => {
    const extra_content = { google: { thought_signature: 'opaque' } };
    const detail = { type: 'reasoning.text', index: 0 };
    const { calls, replay } = await replyTo([
      chunk({
        reasoning_content: 'One ',
        reasoning_details: [{ ...detail, text: 'a' }]
      }),
      chunk({
        reasoning_content: 'two',
        reasoning_details: [{ ...detail, text: 'b', signature: 's' }]
      }),
      fragment({ id: 'x' }, 'execute_cell', '{}'),
      chunk({ tool_calls: [{ extra_content }] }),
      STOP
    ]);
    const stored = JSON.parse(JSON.stringify(replay));
    const next = requestOf(
      user('Go'),
      assistant('', calls, stored),
      result('x')
    );
    expect(connectTo({}).body(next).messages[2]).toMatchObject({
      reasoning_content: 'One two',
      reasoning_details: [{ ...detail, text: 'ab', signature: 's' }],
      tool_calls: [{ id: 'x', extra_content }]
    });
    for (const profile of [
      { baseUrl: 'http://other/v1' },
      { model: 'other' }
    ]) {
      const body = JSON.stringify(connectTo({}, { profile }).body(next));
      expect(body).not.toMatch(/reasoning|extra_content/);
    }
  });
});

describe('usage', () => {
  const counts = { prompt_tokens: 1_000_000, completion_tokens: 0 };
  const usageOf = async (event, model = 'scripted-model', selfHosted = false) =>
    (await replyTo([STOP, event], { profile: { model }, selfHosted })).usage;

  test.each([
    { usage: { ...counts, prompt_tokens_details: { cached_tokens: 7 } } },
    { usage: { ...counts, prompt_cache_hit_tokens: 7 } },
    { x_groq: { usage: { ...counts, prompt_cache_hit_tokens: 7 } } }
  ])('is read from %j', async event => {
    expect(await usageOf(event)).toEqual({
      input: 1_000_000,
      output: 0,
      cached: 7
    });
  });

  test('has a cost only where a price applies', async () => {
    const usage = counts;
    expect((await usageOf({ usage }, 'gpt-4o')).cost).toBeCloseTo(2.5);
    expect((await usageOf({ usage }, 'gpt-4o', true)).cost).toBeUndefined();
    expect((await usageOf({ usage: { ...usage, cost: 0.3 } })).cost).toBe(0.3);
  });
});
