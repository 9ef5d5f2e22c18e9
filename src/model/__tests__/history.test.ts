import fc from 'fast-check';
import { checkRequest } from '../../../ui-tests/mock/check';
import { messages } from '../../../ui-tests/mock/messages';
import { responses } from '../../../ui-tests/mock/responses';
import { assistant, call, connectTo, requestOf, result, user } from './support';

const IMAGE = { mimeType: 'image/png', base64: 'AAAA' };
const LIMITS = { contextWindow: 128_000, vision: true };
const bodyOf = (messages, options?) =>
  connectTo({}, options).body(requestOf(...messages));
const rolesOf = body => body.messages.map(({ role }) => role).join(' ');

const text = fc.oneof(
  fc.constantFrom('', ' \n', '\ud83d'),
  fc.string({ unit: 'grapheme' })
);
const id = fc.constantFrom(
  'a',
  'c00000001',
  '',
  'functions.f:0',
  'x'.repeat(50)
);
const images = fc.constantFrom([], [IMAGE]);
const json = fc.oneof(fc.json({ maxDepth: 1 }), fc.constant('{"code": "cut'));
const anyHistory = fc.array(
  fc.oneof(
    fc.tuple(text, images).map(parts => user(...parts)),
    fc.tuple(id, text, images).map(parts => result(...parts)),
    fc
      .tuple(text, fc.array(fc.tuple(id, json, text), { maxLength: 3 }))
      .map(([said, calls]) =>
        assistant(
          said,
          calls.map(parts => call(...parts))
        )
      )
  ),
  { maxLength: 8 }
);

test('any history makes a valid request, which extends the one before', () => {
  const provider = fc.constantFrom(
    'openai-compatible',
    'mistral',
    'deepseek',
    'gemini'
  );
  fc.assert(
    fc.property(
      anyHistory,
      provider,
      fc.boolean(),
      (history, provider, vision) => {
        const options = { profile: { provider }, vision };
        const first = [...history, user('Go on')];
        const body = bodyOf(first, options);
        expect(checkRequest(body, { ...LIMITS, vision })).toEqual([]);
        const next = bodyOf(
          [...first, assistant('', [call('a')]), result('a')],
          options
        );
        expect(next.messages.slice(0, -2)).toEqual(body.messages);
      }
    ),
    { seed: 1, numRuns: 300 }
  );
});

test.each([
  ['responses', responses],
  ['messages', messages]
])(
  'any history makes a valid request in %s, which extends the one before',
  (wireFormat, format) => {
    const conversation = body =>
      JSON.stringify(body.input ?? body.messages, (key, value) =>
        key === 'cache_control' ? undefined : value
      ).slice(0, -1);
    fc.assert(
      fc.property(anyHistory, fc.boolean(), (history, vision) => {
        const options = { profile: { wireFormat }, vision };
        const first = [...history, user('Go on')];
        const body = bodyOf(first, options);
        expect(format.read(body, { ...LIMITS, vision }).faults).toEqual([]);
        const next = bodyOf(
          [...first, assistant('', [call('a')]), result('a')],
          options
        );
        expect(conversation(next).startsWith(conversation(body))).toBe(true);
      }),
      { seed: 1, numRuns: 200 }
    );
  }
);

test('images follow all the results of a reply', () => {
  const body = bodyOf([
    user('Plot'),
    assistant('', [call('a'), call('b')]),
    result('a', 'A plot', [IMAGE]),
    result('b')
  ]);
  expect(rolesOf(body)).toBe('system user assistant tool tool user');
  expect(body.messages[5].content[1].image_url.url).toBe(
    'data:image/png;base64,AAAA'
  );
});

test('malformed arguments stay visible to the model, as valid JSON', () => {
  const body = bodyOf([
    user('Go'),
    assistant('', [call('a', '{"code": ')]),
    result('a')
  ]);
  expect(JSON.parse(body.messages[2].tool_calls[0].function.arguments)).toEqual(
    {
      malformed_arguments: '{"code": '
    }
  );
});

test('a request without tools has no tools field', () => {
  expect(connectTo({}).body({ ...requestOf(), tools: [] })).not.toHaveProperty(
    'tools'
  );
});

describe('a provider’s demands', () => {
  const history = [
    user('Go'),
    assistant('', [call('call_1')]),
    result('call_1'),
    user('And?')
  ];
  const bodyFor = provider => bodyOf(history, { profile: { provider } });

  test('Mistral gets short ids, no usage option and a reply after results', () => {
    const body = bodyFor('mistral');
    expect(body.messages[3].tool_call_id).toMatch(/^[a-z\d]{9}$/i);
    expect(body).not.toHaveProperty('stream_options');
    expect(rolesOf(body)).toBe('system user assistant tool assistant user');
  });

  test('DeepSeek gets reasoning on every reply', () => {
    expect(bodyFor('deepseek').messages[2].reasoning_content).toBe('');
  });

  test('Gemini gets a stand-in signature for another model’s call', () => {
    expect(bodyFor('gemini').messages[2].tool_calls[0].extra_content).toEqual({
      google: { thought_signature: 'skip_thought_signature_validator' }
    });
  });
});

describe('the strict check', () => {
  const valid = () =>
    bodyOf([user('Go'), assistant('', [call('a')]), result('a')]);

  test.each([
    ['a call without a result', body => body.messages.pop()],
    ['an orphaned result', body => (body.messages[3].tool_call_id = 'b')],
    ['a reused id', body => body.messages.push(...body.messages.slice(2))],
    ['an empty message', body => (body.messages[1].content = '')],
    ['an unknown field', body => (body.cache = true)],
    ['a bad tool name', body => (body.tools[0].function.name = 'a.b')],
    [
      'an array without items',
      body =>
        (body.tools[0].function.parameters = {
          type: 'object',
          properties: { a: { type: 'array' } }
        })
    ],
    [
      'malformed arguments',
      body => (body.messages[2].tool_calls[0].function.arguments = '{')
    ],
    [
      'parts in a result',
      body => (body.messages[3].content = [{ type: 'image_url' }])
    ],
    [
      'an overfull request',
      body => (body.messages[1].content = 'word '.repeat(200_000))
    ]
  ])('refuses %s', (_, spoil) => {
    const body = valid();
    expect(checkRequest(body, LIMITS)).toEqual([]);
    spoil(body);
    expect(checkRequest(body, LIMITS)).not.toEqual([]);
  });
});
