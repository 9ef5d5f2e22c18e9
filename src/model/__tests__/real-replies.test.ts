import fc from 'fast-check';
import { chunk } from '../../../ui-tests/mock/reply';
import { isOverflow } from '../overflow';
import {
  answering,
  ask,
  assistant,
  call,
  connectTo,
  requestOf,
  result,
  user
} from './support';

const STOP = chunk({}, 'stop');
const WITHOUT_TOOLS = { ...requestOf(), tools: [] };
const saying = (text, size = 7) => [
  ...text
    .match(new RegExp(`[^]{1,${size}}`, 'g'))
    .map(content => chunk({ content })),
  STOP
];
const replyTo = (events, request?) =>
  ask(connectTo(answering(() => events)), request);
const said = (text, request?) => replyTo(saying(text), request);

describe('a call written as text', () => {
  const code = 'd = {"a": "}"}\nprint(`d`) # ```';
  const args = JSON.stringify({ code });
  const json = `{"name": "execute_cell", "arguments": ${args}}`;
  const MARKED = [
    `<tool_call>${json}</tool_call>`,
    `<tool_call>\n${json}`,
    `<tool_call>\n${json.replace('\\n', '\n')}\n</tool_call>\nIt has 3 rows.`,
    `<tool_call>\n<function=execute_cell>\n<parameter=code>\n${code}\n</parameter>\n</function>\n</tool_call>`,
    `<function=execute_cell>${args}</function>`,
    `<tool_call>execute_cell\n<arg_key>code</arg_key>\n<arg_value>${code}</arg_value>\n</tool_call>`,
    `<function_calls>\n<invoke name="execute_cell">\n<parameter name="code">${code}</parameter>\n</invoke>\n</function_calls>`,
    `[TOOL_CALLS] [${json}]`,
    `[TOOL_CALLS]execute_cell[ARGS]${args}`,
    `[TOOL_CALLS]execute_cell${args}`,
    `[TOOL_REQUEST]${json}[END_TOOL_REQUEST]`,
    `<|python_tag|>${json.replace('arguments', 'parameters')}<|eom_id|>`,
    `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>execute_cell\n\`\`\`json\n${args}\n\`\`\`<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
    `<|tool_calls_section_begin|><|tool_call_begin|>functions.execute_cell:0<|tool_call_argument_begin|>${args}<|tool_call_end|><|tool_calls_section_end|>`,
    `<|channel|>commentary to=functions.execute_cell <|constrain|>json<|message|>${args}<|call|>`
  ];
  const WHOLE = [
    json,
    `\`\`\`json\n${json}\n\`\`\`\n`,
    JSON.stringify([
      { type: 'function', function: { name: 'execute_cell', arguments: args } }
    ])
  ];
  const called = [{ name: 'execute_cell', arguments: args }];

  test.each([...MARKED, ...WHOLE])('is a call: %j', async text => {
    expect(await said(text)).toMatchObject({ text: '', calls: called });
  });

  test.each(MARKED)('keeps the words before it: %j', async text => {
    expect(await said(`I will run \`d\`.\n${text}`)).toMatchObject({
      text: 'I will run `d`.',
      calls: called
    });
  });

  test('may be one of several, and keeps its reasoning and usage', async () => {
    const usage = { prompt_tokens: 5, completion_tokens: 2 };
    const reply = await replyTo([
      ...saying(`<think>Hm</think>${MARKED[0]}\n${MARKED[3]}`),
      { usage }
    ]);
    expect(reply).toMatchObject({
      reasoning: 'Hm',
      calls: [...called, ...called],
      usage: { input: 5 }
    });
  });

  test('has arguments of the types that the tool takes', async () => {
    const { calls } = await said(
      '<function=execute_cell><parameter=code>1</parameter><parameter=n>1</parameter><parameter=run>True</parameter></function>'
    );
    expect(JSON.parse(calls[0].arguments)).toEqual({
      code: '1',
      n: 1,
      run: true
    });
  });

  test.each([...MARKED, ...WHOLE])(
    'is a quotation if an output has shown it: %j',
    async text => {
      const request = requestOf(
        user('Go'),
        assistant('', [call('a')]),
        result('a', `Output:\n${text}`)
      );
      expect(await said(text, request)).toMatchObject({
        error: undefined,
        text,
        calls: []
      });
    }
  );

  const plain = '{"name": "execute_cell", "arguments": {"code": "1"}}';
  const tagged = `<tool_call>${plain}</tool_call>`;

  test.each([
    `Qwen writes \`${tagged}\``,
    `Like this:\n\`\`\`xml\n${tagged}\n\`\`\``,
    `\`\`\`\n${tagged}\n\`\`\``,
    `Like this:\n~~~\n${tagged}`,
    `It printed:\n> ${tagged}`,
    `<think>${tagged}</think>Done.`,
    `${tagged}\n</think>Done.`,
    'Like this:\n```\n<execute_cell><code>1</code></execute_cell>\n```',
    '{"name": "Ada", "parameters": {}}',
    'The tool is {"name": "execute_cell"}, and its "arguments": {} vary.',
    `A call looks so:\n\`\`\`json\n${plain}\n\`\`\``
  ])('is only text in %j', async text => {
    expect(await said(text)).toMatchObject({ error: undefined, calls: [] });
  });

  test.each([
    '<function=run_cell>\n<parameter=code>1</parameter>\n</function>',
    '<function=execute_cell>\n<parameter=code>1',
    '<execute_cell><code>1</code></execute_cell>',
    `The cell printed ${tagged}`,
    `${tagged} is what it printed.`,
    `${tagged}\n<tool_call>{"name": "execute_cell", "argu`,
    `I will run ${plain} now.`,
    'Action: {"tool": "execute_cell", "id": "1", "args": {"code": "print("a")"}'
  ])(
    'is not run, and asks for another protocol, if it is in doubt: %j',
    async text => {
      expect(await said(text)).toMatchObject({
        calls: [],
        error: { kind: 'no-native-tools' }
      });
    }
  );

  test('is only text where no tools were offered', async () => {
    expect(await said(tagged, WITHOUT_TOOLS)).toMatchObject({
      text: tagged,
      calls: []
    });
  });
});

describe('fragments of arguments', () => {
  const whole = '{"source": "b = 2"}';
  const argumentsOf = async (fragments, each = {}) => {
    const events = fragments.map((json, n) =>
      chunk({
        tool_calls: [
          {
            index: 0,
            id: 'x',
            function: { ...(n ? each : { name: 'a' }), arguments: json }
          }
        ]
      })
    );
    return (await replyTo([...events, STOP])).calls.map(call => call.arguments);
  };

  test.each([
    [['{}', '{"source": ', '"b = 2"}']],
    [[{}, whole]],
    [['null', whole]],
    [['{"source": ', '"b = 2"}', '{}']],
    [['{"source": ', '"b = 2"}', whole]],
    [['{"so', '{"source": "b', whole]],
    [[JSON.stringify(whole)]]
  ])('%j make one object', async fragments => {
    expect(await argumentsOf(fragments)).toEqual([whole]);
  });

  test('follow a placeholder also where the name is repeated', async () => {
    expect(
      await argumentsOf(['{}', '{"source": ', '"b = 2"}'], { name: 'a' })
    ).toEqual([whole]);
  });

  test('that break off are not taken for their last part', async () => {
    expect(await argumentsOf(['{"options": ', '{"n": 1}'])).toEqual([
      '{"options": {"n": 1}'
    ]);
  });

  test('of any object arrive whole, wherever they are split', () =>
    fc.assert(
      fc.asyncProperty(
        fc.object(),
        fc.integer({ min: 1, max: 6 }),
        async (value, size) => {
          const json = JSON.stringify(value);
          expect(
            await argumentsOf(json.match(new RegExp(`[^]{1,${size}}`, 'g')))
          ).toEqual([json]);
        }
      ),
      { seed: 1, numRuns: 25 }
    ));
});

describe('a closing tag with no opening one', () => {
  test.each([1, 4, 99])('ends the reasoning, in pieces of %i', async size => {
    const events = saying('Is `a` < b?\n</think>\n\nIt rose. </think>', size);
    expect(await replyTo(events, WITHOUT_TOOLS)).toMatchObject({
      reasoning: 'Is `a` < b?\n',
      text: 'It rose. </think>'
    });
  });

  test('is dropped after reasoning that came in its own field', async () => {
    const events = [
      chunk({ reasoning: 'Hm' }),
      ...saying('\n</think>\nIt rose.')
    ];
    expect(await replyTo(events)).toMatchObject({
      reasoning: 'Hm',
      text: 'It rose.'
    });
  });

  test.each([
    'Split at `</think>`.',
    'It ends with </think> as a rule.',
    '```python\ns = """\n</think>\n"""\n```',
    "<add_cell>\n<source>\ns = '''\n</think>'''\n</source>\n</add_cell>",
    'It writes <think>Hm.</think> first.'
  ])('is only text in %j', async text => {
    expect(await said(text, WITHOUT_TOOLS)).toMatchObject({
      text,
      reasoning: ''
    });
  });
});

describe('an unusable reply', () => {
  const inArguments = text =>
    saying(text)
      .slice(0, -1)
      .map(({ choices }) =>
        chunk({
          tool_calls: [
            {
              index: 0,
              function: { name: 'a', arguments: choices[0].delta.content }
            }
          ]
        })
      );
  const askTwice = async (first, request = WITHOUT_TOOLS) => {
    const replies = [first, saying('Hi')];
    const endpoint = answering(() => replies.shift());
    const reply = await ask(connectTo(endpoint, { retry: true }), request);
    return { ...reply, bodies: endpoint.bodies };
  };

  test.each([
    [
      'reasoning alone',
      [chunk({ reasoning_content: 'Hm' }), STOP],
      /no answer/
    ],
    ['reasoning in tags', saying('<think>Hm</think>\n'), /no answer/],
    ['reasoning with no opening tag', saying('Hm.</think>'), /no answer/],
    ['nothing', [STOP], /no answer/],
    [
      'a malformed call',
      [
        chunk(
          { content: 'I will.' },
          'function_call_filter: MALFORMED_FUNCTION_CALL'
        )
      ],
      /could not read/
    ],
    ['one character', saying('Well' + '0'.repeat(700)), /repeating/],
    ['blank lines', saying('Well' + '\n '.repeat(400)), /repeating/],
    ['a phrase', saying('Wait, let me check. '.repeat(310), 50), /repeating/],
    [
      'a phrase in reasoning',
      saying('<think>' + 'Hmm… '.repeat(1300), 50),
      /repeating/
    ],
    [
      'a line in arguments',
      inArguments('import os\\n'.repeat(560)),
      /repeating/
    ],
    [
      'a phrase up to the limit',
      [chunk({ content: 'It rose. '.repeat(80) }, 'length')],
      /repeating/
    ],
    ['rows without end', saying('| 0 | 0 |\n'.repeat(610), 50), /repeating/]
  ])('is asked for again: %s', async (_, events, cause) => {
    expect(await askTwice(events)).toMatchObject({
      text: 'Hi',
      retries: [{ cause: expect.stringMatching(cause) }]
    });
  });

  test.each([
    ['a rule', '='.repeat(300)],
    ['a phrase that ends', 'Thank you.\n'.repeat(200)],
    ['a wide table', `|${' --- |'.repeat(150)}\n`],
    ['equal rows', '| NaN | NaN | north |\n'.repeat(60)],
    ['equal values', `[${'0.0, '.repeat(300)}]`],
    ['equal labels', `[${'"yes", '.repeat(200)}]`],
    ['lines of a CSV file', 'north,apples\n'.repeat(100)]
  ])('is not suspected in %s', async (_, text) => {
    expect(await askTwice(saying(text, 30))).toMatchObject({
      text,
      retries: []
    });
  });

  test('is asked for at a higher temperature, and its cost counts', async () => {
    const usage = { prompt_tokens: 9, cost: 0.25 };
    const replies = [
      [STOP, { usage }],
      [...saying('Hi'), { usage }]
    ];
    const endpoint = answering(() => replies.shift());
    const sampling = { temperature: 0.2, maxOutput: 600 };
    const reply = await ask(connectTo(endpoint, { retry: true }), {
      ...WITHOUT_TOOLS,
      sampling
    });
    expect(endpoint.bodies).toMatchObject([
      { temperature: 0.2, max_tokens: 600 },
      { temperature: 0.7 }
    ]);
    expect(reply.usage.cost).toBe(0.5);
  });

  test('ends the turn after three tries', async () => {
    const endpoint = answering(() => [STOP]);
    const { error } = await ask(connectTo(endpoint, { retry: true }));
    expect(error.message).toMatch(/no answer.*3 times/);
    expect(endpoint.bodies).toHaveLength(3);
  });
});

describe('an overflow', () => {
  test.each([
    'Input is too long for requested model.',
    'Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096.',
    "This model's maximum prompt length is 131072 but the request contains 537812 tokens.",
    "The input (265330 tokens) is longer than the model's context length (262144 tokens).",
    'prompt token count of 130000 exceeds the limit of 128000',
    'invalid params, context window exceeds limit',
    'Your request exceeded model token limit: 262144',
    'Range of input length should be [1, 30720]',
    'Prompt exceeds max length',
    'the input length exceeds the context length',
    'too many tokens: total number of tokens in the prompt cannot exceed 4081',
    'The input token count (1196265) exceeds the maximum number of tokens allowed',
    'Input tokens exceed the configured limit of 272000 tokens.',
    'Context size has been exceeded.',
    'input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000',
    'The conversation does not fit in the window.'
  ])('is known in %j', message => expect(isOverflow(message)).toBe(true));

  test.each([
    'max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens',
    'max_tokens is too large: 32000. This model supports at most 4096 completion tokens, whereas you provided 32000.',
    "Invalid 'messages[2].tool_calls[0].id': string too long. Expected a string with maximum length 40",
    'messages.0.content.1.image.source.base64: image exceeds 5 MB maximum',
    'Too many tokens, please wait before trying again.',
    'context deadline exceeded',
    'This request would exceed your limit of 30,000 input tokens per minute.'
  ])('is not suspected in %j', message =>
    expect(
      isOverflow(
        JSON.stringify({ error: { type: 'invalid_request_error', message } })
      )
    ).toBe(false)
  );
});
