import { chunk } from '../../../ui-tests/mock/reply';
import { english } from '../../base/translation';
import { connect, endpointOf } from '../connect';
import {
  answering,
  ask,
  assistant,
  call,
  connectTo,
  gather,
  helloIn,
  PROFILE,
  requestOf,
  result,
  user
} from './support';

const HELLO = helloIn('chat');
const sampling = { temperature: 0.2, maxOutput: 600 };
const refusal = (status, message, rest = {}) =>
  Response.json({ error: { message, ...rest } }, { status });

async function reach(profile, facts = {}, fetch?, options?) {
  const told = {
    contextWindow: null,
    vision: true,
    selfHosted: false,
    ...facts
  };
  const transport = { url: PROFILE.baseUrl, fetch };
  const endpoint = await endpointOf(
    { ...PROFILE, ...profile },
    told,
    transport,
    english
  );
  return connect(endpoint, { retry: false, ...options });
}

test.each([
  ['auto', {}, 'native'],
  ['auto', { parameters: 8.03e9, callsTools: true }, 'native'],
  ['auto', { parameters: 4e9, callsTools: true }, 'blocks'],
  ['auto', { parameters: 27e9, callsTools: false }, 'blocks'],
  ['native', { parameters: 4e9, callsTools: false }, 'native'],
  ['xml', { parameters: 4e9 }, 'xml']
])('the protocol %s, with %j, is %s', async (protocol, facts, expected) => {
  const connection = await reach({ protocol }, facts);
  expect(connection.protocol).toBe(expected);
  expect(!!connection.protocolReason).toBe(expected === 'blocks');
});

test('a failed test of tool calls holds for the model that was tested', async () => {
  const profile = { protocol: 'auto', failedToolTest: PROFILE.model };
  expect((await reach(profile)).protocol).toBe('blocks');
  expect((await reach({ ...profile, model: 'other' })).protocol).toBe('native');
});

describe('sampling', () => {
  test.each([
    ['chat', 'max_tokens'],
    ['responses', 'max_output_tokens'],
    ['messages', 'max_tokens']
  ])(
    'is sent in %s, without a temperature that is refused',
    async (wireFormat, cap) => {
      const endpoint = answering(body =>
        'temperature' in body
          ? refusal(400, "'temperature' is not supported")
          : helloIn(wireFormat)
      );
      const request = { ...requestOf(), sampling };
      expect(
        (await ask(connectTo(endpoint, { profile: { wireFormat } }), request))
          .text
      ).toBe('Hi');
      expect(endpoint.bodies).toMatchObject([
        { temperature: 0.2, [cap]: 600 },
        { [cap]: 600 }
      ]);
      const own = connectTo({}, { profile: { wireFormat, maxOutput: 99 } });
      expect(own.body(request)[cap]).toBe(99);
    }
  );

  test('leaves room for a model that thinks all the same', async () => {
    const endpoint = answering(body =>
      body.max_tokens > 600 ? HELLO : [chunk({ reasoning: 'Hm' }, 'length')]
    );
    expect(
      (await ask(connectTo(endpoint), { ...requestOf(), sampling })).text
    ).toBe('Hi');
  });
});

describe('Ollama', () => {
  const done = {
    done: true,
    done_reason: 'stop',
    prompt_eval_count: 9,
    eval_count: 2
  };
  async function askOllama(lines, request?) {
    const sent = [];
    const fetch = async (url, { body }) => {
      sent.push({ url, ...JSON.parse(body) });
      return new Response(
        lines.map(line => `${JSON.stringify(line)}\n`).join(''),
        {
          headers: { 'content-type': 'application/x-ndjson' }
        }
      );
    };
    const facts = { server: 'ollama', contextWindow: 16_384, selfHosted: true };
    return {
      ...(await ask(await reach({}, facts, fetch), request)),
      sent: sent[0]
    };
  }

  test('is told its window, and may drop nothing', async () => {
    const { sent, text, usage } = await askOllama(
      [{ message: { content: 'Hi' } }, done],
      { ...requestOf(), sampling }
    );
    expect({ text, usage }).toMatchObject({
      text: 'Hi',
      usage: { input: 9, output: 2 }
    });
    expect(sent).toMatchObject({
      url: expect.stringMatching(/api\/chat$/),
      options: { num_ctx: 16_384, num_predict: 600, temperature: 0.2 },
      truncate: false,
      shift: false,
      think: false
    });
  });

  test('gets back its calls and its thinking, with their results', async () => {
    const made = code => ({
      function: { name: 'execute_cell', arguments: { code } }
    });
    const { calls, replay } = await askOllama([
      { message: { thinking: 'Hm' } },
      { message: { tool_calls: [made('1'), made('2')] } },
      done
    ]);
    expect(calls).toMatchObject([
      { arguments: '{"code":"1"}' },
      { arguments: '{"code":"2"}' }
    ]);
    const image = { mimeType: 'image/png', base64: 'AAAA' };
    const next = requestOf(
      user('Go'),
      assistant('', [call('a')], replay),
      result('a', 'ok', [image])
    );
    expect(
      (await askOllama([done], next)).sent.messages.slice(2)
    ).toMatchObject([
      { thinking: 'Hm', tool_calls: [made('1')] },
      {
        role: 'tool',
        tool_name: 'execute_cell',
        content: 'ok',
        images: ['AAAA']
      }
    ]);
  });

  test('has its error in mid-stream reported', async () => {
    const { error } = await askOllama([
      { message: { content: 'H' } },
      { error: 'out of memory' }
    ]);
    expect(error.message).toContain('out of memory');
  });

  test('keeps a wire format that the user chose', async () => {
    const connection = await reach(
      { wireFormat: 'chat' },
      { server: 'ollama' }
    );
    expect(connection.body(requestOf())).not.toHaveProperty('options');
  });
});

test('llama.cpp reports how much of the prompt it has read', async () => {
  const read = processed => ({
    ...chunk({ content: null }),
    prompt_progress: { total: 400, processed }
  });
  const { fetch, bodies } = answering(() => [read(100), read(400), ...HELLO]);
  const { model } = await reach({}, { server: 'llama.cpp' }, fetch);
  const shares = [];
  await gather(
    model.stream(requestOf(), new AbortController().signal),
    event => event.type === 'progress' && shares.push(event.share)
  );
  expect([bodies[0].return_progress, shares]).toEqual([true, [0.25, 1]]);
});

describe('Gemini', () => {
  const gemini = {
    provider: 'gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    model: 'models/gemini-2.5-pro'
  };

  test('writes objects of any shape as JSON, which is read again', async () => {
    const open = { type: 'object' };
    const properties = {
      path: { type: 'string' },
      options: open,
      steps: { type: 'array', items: open }
    };
    const tools = [
      {
        name: 'a',
        description: '',
        parameters: { type: 'object', properties }
      },
      {
        name: 'b',
        description: '',
        parameters: { type: 'object', properties: {} }
      }
    ];
    const written = JSON.stringify({
      path: '{}',
      options: '{"sep": ";"}',
      steps: ['{"n": 1}', { n: 2 }]
    });
    const { fetch, bodies } = answering(() => [
      chunk(
        { tool_calls: [{ function: { name: 'a', arguments: written } }] },
        'stop'
      )
    ]);
    const { calls } = await ask(await reach(gemini, {}, fetch), {
      ...requestOf(),
      tools
    });
    const [a, b] = bodies[0].tools.map(tool => tool.function.parameters);
    expect(a.properties).toMatchObject({
      options: { type: 'string' },
      steps: { items: { type: 'string' } }
    });
    expect(b).toBeUndefined();
    expect(JSON.parse(calls[0].arguments)).toEqual({
      path: '{}',
      options: { sep: ';' },
      steps: [{ n: 1 }, { n: 2 }]
    });
  });

  test('has a price, which includes its thinking', async () => {
    const usage = {
      prompt_tokens: 1000,
      completion_tokens: 10,
      total_tokens: 2000
    };
    const { fetch } = answering(() => [...HELLO, { usage }]);
    expect((await ask(await reach(gemini, {}, fetch))).usage).toMatchObject({
      output: 1000,
      cost: expect.closeTo(0.01125, 5)
    });
  });
});

test('OpenRouter is asked again with the output limit that the credit affords', async () => {
  let afforded = 3919;
  const endpoint = answering(body =>
    body.max_tokens <= afforded
      ? HELLO
      : refusal(
          402,
          `You requested up to 65536 tokens, but can only afford ${afforded}.`
        )
  );
  const connection = connectTo(endpoint);
  expect(await ask(connection)).toMatchObject({
    text: 'Hi',
    notices: [expect.stringContaining('running low')]
  });
  expect(connection.body(requestOf())).not.toHaveProperty('max_tokens');
  afforded = 12;
  expect((await ask(connection)).error.message).toContain('run out of credit');
});

test.each([
  [
    413,
    'Request too large for model `m` on tokens per minute (TPM): Limit 8000',
    'overflow',
    /plan allows in a minute/
  ],
  [
    429,
    'Request too large for m on tokens per min (TPM): Limit 30000',
    'overflow',
    /plan allows in a minute/
  ],
  [
    429,
    'Rate limit reached on tokens per minute (TPM): Limit 5000, Used 4747',
    'passing',
    /^The rate limit/
  ],
  [
    400,
    'anthropic-workspace-id is required with an identity-linked API key',
    'settings',
    /^This key needs the id of a workspace/
  ],
  [
    403,
    'model_not_found: the project has no access',
    'settings',
    /^The model was not found/
  ],
  [
    403,
    'Country, region, or territory not supported',
    'settings',
    /^The endpoint does not allow/
  ],
  [403, 'Your API key was reported as leaked', 'settings', /^The API key/]
])('%i %j names its cause', async (status, said, kind, message) => {
  const { error } = await ask(
    connectTo(answering(() => refusal(status, said)))
  );
  expect(error).toMatchObject({
    kind,
    message: expect.stringMatching(message)
  });
});

test('a fault in an administrator’s profile does not lead to the settings', async () => {
  const { fetch } = answering(() => refusal(401, 'Bad key'));
  const { error } = await ask(await reach({}, {}, fetch, { provided: true }));
  expect(error).toMatchObject({
    kind: 'other',
    message: expect.stringMatching(/^Your administrator.*Bad key$/)
  });
});

test('a price step is known, unless the user has set the window', async () => {
  expect(await reach({ model: 'gpt-5.5' })).toMatchObject({
    priceStep: 272_000,
    windowAssumed: false
  });
  expect(
    (await reach({ model: 'gpt-5.5', contextWindow: 900_000 })).priceStep
  ).toBeUndefined();
  expect((await reach({})).windowAssumed).toBe(true);
});
