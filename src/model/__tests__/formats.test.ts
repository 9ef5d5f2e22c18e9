import { MockModel } from '../../../ui-tests/mock';
import { protocolNamed } from '../../protocol';
import {
  answering,
  ask,
  assistant,
  connectTo,
  gather,
  requestOf,
  result,
  user
} from './support';

const IMAGE = { mimeType: 'image/png', base64: 'AAAA' };
const NEVER = new Promise(() => {});
const RUN = { name: 'execute_cell', args: { code: 'print("売上 📈")' } };
const THOUGHTFUL = {
  reasoning: 'A print will do.',
  text: 'Running.',
  calls: [RUN]
};

let mock: MockModel;
beforeAll(async () => (mock = await MockModel.start()));
afterAll(() => mock.close());
afterEach(() => {
  const violations = [...mock.violations];
  mock.reset();
  expect(violations).toEqual([]);
});

const by = (wireFormat, profile = {}, options = {}) =>
  connectTo(mock, { profile: { wireFormat, ...profile }, ...options });
const lastSent = () => mock.requests.at(-1).sent;

/** Asks, and adds the reply and its results to `history` as a stored log gives them back. */
async function step(connection, history, reply, parts = {}) {
  mock.script(reply);
  const got = await ask(connection, { ...requestOf(...history), ...parts });
  expect(got).toMatchObject({ error: undefined, retries: [] });
  const replay = got.replay && JSON.parse(JSON.stringify(got.replay));
  history.push(
    assistant(got.text, got.calls, replay),
    ...got.calls.map(({ id }) => result(id))
  );
  return got;
}

describe.each([
  ['chat', 'length', 'content_filter', /reasoning_content/],
  ['responses', 'max_output_tokens', 'content_filter', /sealed rs_/],
  ['messages', 'max_tokens', 'refusal', /"signature"/]
])('%s', (format, cut, filtered, reasoningMark) => {
  test('streams reasoning, text, previews, usage and whole calls', async () => {
    mock.script({
      ...THOUGHTFUL,
      calls: [RUN, { name: 'execute_cell' }],
      cached: 20
    });
    const reply = await ask(by(format));
    expect(reply).toMatchObject({
      error: undefined,
      reasoning: 'A print will do.',
      text: 'Running.',
      usage: { cached: 20 },
      calls: [{ arguments: JSON.stringify(RUN.args) }, { arguments: '{}' }]
    });
    expect(reply.usage.input).toBeGreaterThan(50);
    expect(reply.usage.output).toBeGreaterThan(1);
    expect(reply.previews).toContainEqual({
      ...reply.calls[0],
      arguments: '{"code":"pri'
    });
    expect(mock.requests[0].key).toBeUndefined();
    expect(mock.requests[0].headers['x-api-key']).toBeUndefined();
  });

  test('gives its reasoning back after a reload, and to nobody else', async () => {
    const history = [user('Go')];
    await step(by(format), history, THOUGHTFUL);
    await step(by(format), [...history], { text: 'Done.' });
    expect(JSON.stringify(lastSent())).toMatch(reasoningMark);
    const others = ['chat', 'responses', 'messages'].filter(f => f !== format);
    for (const other of [
      by(format, { model: 'other' }),
      ...others.map(f => by(f))
    ]) {
      await step(other, [...history], { text: 'Done.' });
      expect(JSON.stringify(lastSent())).not.toContain('A print will do');
    }
  });

  test('goes on by XML with a history of native calls', async () => {
    const history = [user('Go')];
    await step(by(format), history, THOUGHTFUL);
    mock.script({ text: 'Done.' });
    const reply = await ask(
      by(format),
      protocolNamed('xml', 'python').encode(requestOf(...history))
    );
    expect(reply.text).toBe('Done.');
    expect(mock.requests[1].text).toContain('Running.\n<execute_cell>');
  });

  test('shows the model a result’s image', async () => {
    const history = [user('Plot')];
    await step(by(format), history, { calls: [RUN] });
    history.at(-1).images = [IMAGE];
    await step(by(format), history, { text: 'A line.' });
    expect(mock.requests[1].images).toEqual(['data:image/png;base64,AAAA']);
  });

  test('leaves out a refused image, says so, and still sends later ones', async () => {
    const connection = by(format);
    const history = [user('Look', [IMAGE])];
    mock.script(
      { status: 400, error: 'The image is too large' },
      { text: 'Hi' }
    );
    expect(await ask(connection, requestOf(...history))).toMatchObject({
      text: 'Hi',
      notices: [expect.stringContaining('refused an image')]
    });
    history.push(
      assistant('Hi'),
      user('And this', [{ ...IMAGE, base64: 'BBBB' }])
    );
    await step(connection, history, { text: 'A line.' });
    expect(mock.requests[2]).toMatchObject({
      images: ['data:image/png;base64,BBBB'],
      text: expect.stringContaining('An image that you cannot see')
    });
  });

  test.each([
    [{ finish: cut }, 'other', /output limit/],
    [{ finish: filtered }, 'other', /content filter/],
    [{ drop: true }, 'passing', /broke/],
    [{ status: 529, error: 'Overloaded' }, 'passing', /529 Overloaded/],
    [{ status: 400, error: 'prompt is too long' }, 'overflow', /too long/]
  ])('gives no call after %j', async (ending, kind, message) => {
    mock.script({ calls: [RUN], ...ending });
    expect(await ask(by(format))).toMatchObject({
      calls: [],
      error: { kind, message: expect.stringMatching(message) }
    });
  });

  test('stopping in mid-call closes the connection and gives no call', async () => {
    mock.script({ calls: [RUN], hold: NEVER });
    const stop = new AbortController();
    const reply = await gather(
      by(format, {}, { retry: true }).model.stream(requestOf(), stop.signal),
      () => setImmediate(() => stop.abort('stopped'))
    );
    expect(reply).toMatchObject({ error: 'stopped', calls: [], retries: [] });
    await mock.requests[0].closed;
  });
});

test('a task moves from provider to provider, and back', async () => {
  const history = [user('Go')];
  const formats = ['messages', 'responses', 'chat'];
  for (const format of [...formats, ...formats]) {
    await step(by(format), history, THOUGHTFUL);
  }
  expect(mock.requests.map(({ path }) => path).slice(3)).toEqual([
    '/v1/messages',
    '/v1/responses',
    '/v1/chat/completions'
  ]);
});

describe('Messages', () => {
  const thoughtsSent = () =>
    lastSent().messages.flatMap(({ content }) =>
      content.flatMap(block => block.thinking ?? [])
    );
  const thinking = reasoning => ({ reasoning, calls: [RUN] });

  test('thinking goes back only after the prefix that it was made with', async () => {
    const history = [user('Go')];
    const other = { system: 'Another mode.' };
    await step(by('messages'), history, thinking('one'));
    await step(by('messages'), history, thinking(''));
    await step(by('messages'), history, thinking('two'), other);
    expect(thoughtsSent()).toEqual([]);
    await step(by('messages'), history, thinking('three'), other);
    expect(thoughtsSent()).toEqual(['two']);
    await step(by('messages'), history, thinking('four'));
    expect(thoughtsSent()).toEqual(['one', '']);
    history[2].text = 'Pruned.';
    await step(by('messages'), history, thinking('five'));
    expect(thoughtsSent()).toEqual(['one']);
    const tools = [{ ...requestOf().tools[0], description: 'Changed.' }];
    await step(by('messages'), history, thinking('six'), { tools });
    expect(thoughtsSent()).toEqual([]);
  });

  test('the prompt, this request’s end and the last one’s are marked for the cache', async () => {
    const history = [user('Go')];
    for (let count = 0; count < 4; count++) {
      await step(by('messages'), history, { calls: [RUN] });
    }
    const { system, messages } = lastSent();
    expect(system[0].cache_control).toEqual({ type: 'ephemeral' });
    expect(
      messages.flatMap(({ content }, at) =>
        content.at(-1).cache_control ? at : []
      )
    ).toEqual([4, 6]);
  });

  test('tokens read from the cache cost less, and those written more', async () => {
    const profile = { model: 'claude-sonnet-4-5' };
    mock.script({ text: 'Hi', cached: 20 });
    const { usage } = await ask(by('messages', profile, { selfHosted: false }));
    const written = usage.input - 21;
    expect(usage.cost * 1e6).toBeCloseTo(
      3 + 20 * 0.3 + written * 3.75 + usage.output * 15
    );
  });

  test('blocks keep their order, hidden thinking included', async () => {
    const blocks = [
      { type: 'text', text: 'First.' },
      { type: 'redacted_thinking', data: 'opaque' },
      { type: 'text', text: 'Second.' },
      { type: 'tool_use', id: 'x', name: 'execute_cell', input: { code: '1' } }
    ];
    const events = [
      ...blocks.map((content_block, index) => ({
        type: 'content_block_start',
        index,
        content_block
      })),
      { type: 'message_delta', delta: { stop_reason: 'tool_use' } }
    ];
    const history = [user('Go')];
    const { text } = await step(by('messages'), history, { events });
    expect(text).toBe('First.\n\nSecond.');
    expect(
      by('messages').body(requestOf(...history)).messages[1].content
    ).toEqual(blocks);
  });
});

describe('Responses', () => {
  test('a message keeps its phase', async () => {
    const history = [user('Go')];
    await step(by('responses'), history, THOUGHTFUL);
    expect(by('responses').body(requestOf(...history)).input[2].phase).toBe(
      'commentary'
    );
  });

  test('no id goes back without the reasoning that led to it', async () => {
    const connection = by('responses');
    mock.script(
      {
        status: 400,
        error: 'Encrypted content is not supported with this model.'
      },
      THOUGHTFUL
    );
    const { calls, replay } = await ask(connection);
    const history = [
      user('Go'),
      assistant('', calls, replay),
      result(calls[0].id)
    ];
    await step(connection, history, { text: 'Done.' });
    expect(lastSent().input[1]).not.toHaveProperty('id');
  });

  test('items that come whole are understood', async () => {
    const items = [
      { type: 'message', content: [{ type: 'output_text', text: 'Hi' }] },
      { type: 'function_call', call_id: 'x', name: 'a', arguments: '{"n":1}' }
    ];
    const events = [
      ...items.map((item, output_index) => ({
        type: 'response.output_item.done',
        output_index,
        item
      })),
      { type: 'response.completed' }
    ];
    const connection = connectTo(
      answering(() => events),
      { profile: { provider: 'openai' } }
    );
    expect(await ask(connection)).toMatchObject({
      text: 'Hi',
      calls: [{ id: 'x', name: 'a', arguments: '{"n":1}' }]
    });
  });
});

test.each([
  [
    'messages',
    { type: 'error', error: { type: 'overloaded_error', message: 'Why' } },
    'passing'
  ],
  [
    'messages',
    {
      type: 'message_delta',
      delta: { stop_reason: 'model_context_window_exceeded' }
    },
    'overflow'
  ],
  [
    'responses',
    { type: 'error', code: 'server_error', message: 'Why' },
    'passing'
  ],
  [
    'responses',
    { type: 'error', error: { code: 'insufficient_quota' } },
    'settings'
  ],
  [
    'responses',
    {
      type: 'response.failed',
      response: { error: { code: 'context_length_exceeded' } }
    },
    'overflow'
  ],
  [
    'responses',
    {
      type: 'response.failed',
      response: { error: { code: 'invalid_prompt' } }
    },
    'other'
  ]
])('in %s, the event %j is a fault: %s', async (format, event, kind) => {
  mock.script({ events: [event] });
  expect((await ask(by(format))).error.kind).toBe(kind);
});

test.each([
  ['messages', 'messages.1.content.0: Invalid `signature` in `thinking` block'],
  ['responses', 'The encrypted content for item rs_1 could not be verified']
])(
  'in %s, reasoning that is refused is left out, and later reasoning is not',
  async (format, error) => {
    const connection = by(format);
    const history = [user('Go')];
    await step(connection, history, THOUGHTFUL);
    mock.script({ status: 400, error }, { reasoning: 'Anew.', text: 'Hi' });
    const { replay } = await ask(connection, requestOf(...history));
    history.push(assistant('Hi', [], replay), user('More'));
    await step(connection, history, { text: 'Done.' });
    expect(JSON.stringify(lastSent())).toContain('Anew.');
    expect(JSON.stringify(lastSent())).not.toContain('A print will do');
  }
);
