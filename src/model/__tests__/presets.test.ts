import { chat } from '../../../ui-tests/mock/format';
import { messages } from '../../../ui-tests/mock/messages';
import { responses } from '../../../ui-tests/mock/responses';
import { TOOLS } from '../../tools';
import { specOf } from '../../tools/spec';
import {
  answering,
  ask,
  assistant,
  call,
  connectTo,
  helloIn,
  PROFILE,
  requestOf,
  result,
  user
} from './support';

const bodyFor = (profile, request = requestOf()) =>
  JSON.parse(JSON.stringify(connectTo({}, { profile }).body(request)));
const refusal = (message, status = 400) =>
  Response.json({ error: { message } }, { status });

describe('the effort and the output limit', () => {
  const options = { reasoningEffort: 'low', maxOutput: 5000 };
  const plain = { reasoning_effort: 'low', max_tokens: 5000 };
  const forOpenAI = {
    reasoning: { effort: 'low', summary: 'auto' },
    max_output_tokens: 5000
  };
  const completion = { reasoning_effort: 'low', max_completion_tokens: 5000 };

  test.each([
    [{ provider: 'openai' }, forOpenAI],
    [{ provider: 'azure' }, forOpenAI],
    [{ provider: 'openai', wireFormat: 'chat' }, completion],
    [{ provider: 'azure', wireFormat: 'chat' }, completion],
    [{ provider: 'groq' }, completion],
    [
      { provider: 'anthropic' },
      {
        thinking: { type: 'adaptive' },
        output_config: { effort: 'low' },
        max_tokens: 5000
      }
    ],
    [
      { provider: 'anthropic', reasoningEffort: 'none' },
      { thinking: { type: 'disabled' } }
    ],
    [
      { provider: 'deepseek', reasoningEffort: 'none' },
      { thinking: { type: 'disabled' } }
    ],
    [
      { provider: 'openrouter' },
      { reasoning: { effort: 'low' }, max_tokens: 5000 }
    ],
    ...[
      'gemini',
      'deepseek',
      'mistral',
      'ollama',
      'lmstudio',
      'vllm',
      'llama.cpp'
    ].map(provider => [{ provider }, plain])
  ])('for %j are %j', (profile, fields) => {
    expect(bodyFor({ ...options, ...profile })).toMatchObject(fields);
  });

  test.each(['chat', 'responses'])(
    'are left to the model in %s unless chosen',
    wireFormat => {
      expect(Object.keys(bodyFor({ wireFormat })).join()).not.toMatch(
        /reasoning|max_/
      );
    }
  );

  test('Messages always has a limit, which leaves room in a small window', () => {
    const profile = { provider: 'anthropic' };
    expect(bodyFor(profile).max_tokens).toBe(32_000);
    expect(
      connectTo({}, { profile, contextWindow: 8000 }).body(requestOf())
        .max_tokens
    ).toBe(2000);
  });
});

test('OpenRouter is asked to cache for Claude only', () => {
  const cacheFor = model =>
    bodyFor({ provider: 'openrouter', model }).cache_control;
  expect(cacheFor('anthropic/claude-sonnet-5.5')).toEqual({
    type: 'ephemeral'
  });
  expect(cacheFor('qwen/qwen3')).toBeUndefined();
});

test('OpenRouter’s 404 for an image is not taken for a wrong address', async () => {
  const endpoint = answering(body =>
    Array.isArray(body.messages[1].content)
      ? refusal('No endpoints found that support image input', 404)
      : helloIn('chat')
  );
  const image = { mimeType: 'image/png', base64: 'AAAA' };
  const reply = await ask(connectTo(endpoint), requestOf(user('Go', [image])));
  expect(reply.text).toBe('Hi');
});

test('Groq gets no reasoning back', () => {
  const replay = {
    endpoint: `${PROFILE.baseUrl} ${PROFILE.model}`,
    fields: { message: { reasoning: 'Hm' }, calls: [] }
  };
  const request = requestOf(
    user('Go'),
    assistant('Hi', [], replay),
    user('Go')
  );
  expect(bodyFor({}, request).messages[2].reasoning).toBe('Hm');
  expect(
    bodyFor({ provider: 'groq' }, request).messages[2].reasoning
  ).toBeUndefined();
});

test('Gemini gets schemas in the keywords that it knows', () => {
  const parameters = {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    type: 'object',
    additionalProperties: false,
    $defs: {
      node: { type: 'object', properties: { next: { $ref: '#/$defs/node' } } }
    },
    properties: {
      const: { const: 'a', description: 'Fixed.' },
      list: { type: ['array', 'null'], uniqueItems: true },
      either: { oneOf: [{ type: 'integer', enum: [1] }, { type: 'null' }] },
      both: {
        allOf: [
          { type: 'object', properties: { a: { type: 'string' } } },
          { required: ['a'] }
        ]
      },
      tree: { $ref: '#/$defs/node' }
    },
    required: ['list', 'gone']
  };
  const request = {
    ...requestOf(),
    tools: [{ name: 'a', description: '', parameters }]
  };
  const anything = {
    type: 'string',
    description: expect.stringContaining('JSON')
  };
  const node = next => ({ type: 'object', properties: { next } });
  expect(
    bodyFor({ provider: 'gemini' }, request).tools[0].function.parameters
  ).toEqual({
    type: 'object',
    properties: {
      const: { type: 'string', enum: ['a'], description: 'Fixed.' },
      list: { type: 'array', items: anything },
      either: { anyOf: [{ type: 'integer' }] },
      both: {
        type: 'object',
        properties: { a: { type: 'string' } },
        required: ['a']
      },
      tree: node(node(node(node(anything))))
    },
    required: ['list']
  });
});

test.each([
  ['gemini', chat],
  ['openai', responses],
  ['anthropic', messages]
])('%s accepts all of Sidecell’s tools', (provider, format) => {
  const body = bodyFor(
    { provider },
    { ...requestOf(), tools: TOOLS.map(specOf) }
  );
  expect(format.read(body, { contextWindow: 128_000 }).faults).toEqual([]);
});

describe('a model that refuses an option', () => {
  const options = { reasoningEffort: 'low', maxOutput: 9000 };
  const withConst = {
    ...requestOf(),
    tools: [
      {
        name: 'a',
        description: '',
        parameters: { type: 'object', properties: { b: { const: 'c' } } }
      }
    ]
  };

  test.each([
    [
      'chat',
      "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
      body => body.max_completion_tokens === 9000,
      0
    ],
    [
      'chat',
      'This model supports at most 4096 completion tokens',
      body => body.max_tokens === 4096,
      0
    ],
    [
      'chat',
      'Unknown name "const" at tools[0].function_declarations[0]',
      body => !JSON.stringify(body).includes('const'),
      0
    ],
    [
      'chat',
      'Unrecognized request argument: reasoning_effort',
      body => !body.reasoning_effort,
      1
    ],
    [
      'responses',
      "Unsupported parameter: 'reasoning.effort'",
      body => !body.reasoning,
      1
    ],
    [
      'responses',
      'Your organization must be verified to generate reasoning summaries.',
      body => body.reasoning.effort && !body.reasoning.summary,
      0
    ],
    [
      'messages',
      'max_tokens: 9000 > 8192, which is the maximum',
      body => body.max_tokens === 8192,
      0
    ],
    [
      'messages',
      'adaptive thinking is not supported on this model',
      body => body.thinking.budget_tokens === 2048 && !body.output_config,
      0
    ]
  ])(
    'in %s gets another form: %s',
    async (wireFormat, message, accepts, notices) => {
      const endpoint = answering(body =>
        accepts(body) ? helloIn(wireFormat) : refusal(message)
      );
      const connection = connectTo(endpoint, {
        profile: { ...options, wireFormat }
      });
      const first = await ask(connection, withConst);
      expect([first.text, first.retries.length, first.notices.length]).toEqual([
        'Hi',
        1,
        notices
      ]);
      expect(await ask(connection, withConst)).toMatchObject({
        text: 'Hi',
        retries: []
      });
    }
  );

  test('an older Claude does not start thinking in the middle of its calls', async () => {
    const endpoint = answering(body =>
      body.output_config ? refusal('adaptive') : helloIn('messages')
    );
    const connection = connectTo(endpoint, {
      profile: { ...options, provider: 'anthropic' }
    });
    await ask(connection);
    const midway = requestOf(
      user('Go'),
      assistant('', [call('a')]),
      result('a')
    );
    expect(connection.body(midway)).not.toHaveProperty('thinking');
  });
});

describe('a gateway with only Chat Completions', () => {
  const gateway = () =>
    answering(body =>
      body.stream_options ? helloIn('chat') : refusal('Not Found', 404)
    );

  test.each(['openai', 'anthropic'])(
    'serves %s’s models in that',
    async provider => {
      expect(
        (await ask(connectTo(gateway(), { profile: { provider } }))).text
      ).toBe('Hi');
    }
  );

  test('is reported if the user chose the format', async () => {
    const { error } = await ask(
      connectTo(gateway(), { profile: { wireFormat: 'responses' } })
    );
    expect(error.message).toContain('wire format');
  });

  test('is not suspected when the model is unknown', async () => {
    const error = { type: 'not_found_error', message: 'model: claude-x' };
    const endpoint = answering(() => Response.json({ error }, { status: 404 }));
    const reply = await ask(
      connectTo(endpoint, { profile: { provider: 'anthropic' } })
    );
    expect([reply.error.message, endpoint.bodies.length]).toEqual([
      expect.stringContaining('model was not found'),
      1
    ]);
  });
});
