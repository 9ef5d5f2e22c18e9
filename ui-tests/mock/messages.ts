/** Anthropic's Messages, with thinking that is bound to all that came before it. */
import { createHash } from 'node:crypto';
import { z } from 'zod';
import {
  callId,
  ChatMessage,
  ChatPart,
  ChatRequest,
  contentFaults,
  issuesOf,
  orderFaults,
  text,
  toolName
} from './check';
import { Format } from './format';
import { callsOf, pieces, Reply } from './reply';

const MOST_CACHE_MARKS = 4;

const cache_control = z
  .strictObject({ type: z.literal('ephemeral') })
  .optional();
const textBlock = z.strictObject({
  type: z.literal('text'),
  text,
  cache_control
});
const image = z.strictObject({
  type: z.literal('image'),
  source: z.strictObject({
    type: z.literal('base64'),
    media_type: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
    data: z.base64()
  }),
  cache_control
});
const part = z.discriminatedUnion('type', [textBlock, image]);
const toolResult = z.strictObject({
  type: z.literal('tool_result'),
  tool_use_id: callId,
  content: z.array(part).min(1),
  cache_control
});
const replyBlock = z.discriminatedUnion('type', [
  textBlock,
  z.strictObject({
    type: z.literal('thinking'),
    thinking: z.string(),
    signature: z.string()
  }),
  z.strictObject({
    type: z.literal('tool_use'),
    id: callId,
    name: toolName,
    input: z.looseObject({})
  })
]);

const message = z.discriminatedUnion('role', [
  z.strictObject({
    role: z.literal('user'),
    content: z.array(z.union([part, toolResult])).min(1)
  }),
  z.strictObject({
    role: z.literal('assistant'),
    content: z.array(replyBlock).min(1)
  })
]);

const tool = z.strictObject({
  name: toolName,
  description: z.string(),
  input_schema: z.looseObject({
    type: z.literal('object'),
    properties: z.looseObject({})
  })
});

const request = z.strictObject({
  model: z.string().min(1),
  max_tokens: z.int().positive(),
  system: z.array(textBlock).min(1).optional(),
  tools: z.array(tool).min(1).optional(),
  messages: z.array(message).min(1),
  thinking: z
    .discriminatedUnion('type', [
      z.strictObject({ type: z.literal('disabled') }),
      z.strictObject({
        type: z.literal('adaptive'),
        display: z.literal('summarized')
      }),
      z.strictObject({
        type: z.literal('enabled'),
        budget_tokens: z.int().min(1024)
      })
    ])
    .optional(),
  output_config: z
    .strictObject({ effort: z.enum(['low', 'medium', 'high']) })
    .optional(),
  stream: z.literal(true)
});
type Request = z.infer<typeof request>;

export const messages: Format = {
  read(sent, limits) {
    const { data, error } = request.safeParse(sent);
    if (error) {
      return { faults: issuesOf(error) };
    }
    const body = asChat(data);
    const marks = JSON.stringify(data).split('"cache_control":').length - 1;
    const faults = [
      ...(marks > MOST_CACHE_MARKS
        ? ['Too many blocks have cache_control.']
        : []),
      ...orderFaults(data.messages),
      ...thinkingFaults(data),
      ...contentFaults(body, limits)
    ];
    return { faults, body };
  },

  stream(reply, promptTokens, sent) {
    const events = blocksOf(reply, request.parse(sent)).flatMap(
      ([content_block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map(delta => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index }
      ]
    );
    const held = events.splice(-1);
    const { cached = 0, finish, calls } = reply;
    const usage = {
      input_tokens: 1,
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: promptTokens - cached - 1,
      output_tokens: 1
    };
    const end = {
      type: 'message_delta',
      delta: {
        stop_reason: finish ?? (calls?.length ? 'tool_use' : 'end_turn')
      },
      usage: { input_tokens: null, output_tokens: events.length }
    };
    return [
      [
        { type: 'message_start', message: { usage } },
        { type: 'ping' },
        ...events
      ],
      [...held, end, { type: 'message_stop' }]
    ];
  }
};

/** Each block as it starts, followed by its deltas. */
function blocksOf(reply: Reply, asked: Request): object[][] {
  const { reasoning, text } = reply;
  const blocks: object[][] = [];
  if (reasoning !== undefined) {
    blocks.push([
      { type: 'thinking', thinking: '', signature: '' },
      ...pieces(reasoning).map(thinking => ({
        type: 'thinking_delta',
        thinking
      })),
      { type: 'signature_delta', signature: sign(asked, Infinity, reasoning) }
    ]);
  }
  if (text) {
    blocks.push([
      { type: 'text', text: '' },
      ...pieces(text).map(text => ({ type: 'text_delta', text }))
    ]);
  }
  for (const { id, name, json } of callsOf(reply)) {
    blocks.push([
      { type: 'tool_use', id, name, input: {} },
      ...pieces(json === '{}' ? '' : json).map(partial_json => ({
        type: 'input_json_delta',
        partial_json
      }))
    ]);
  }
  return blocks;
}

function sign(asked: Request, position: number, thinking: string): string {
  const { system, tools, messages } = asked;
  const bound = JSON.stringify(
    [system, tools, messages.slice(0, position), thinking],
    (key, value) => (key === 'cache_control' ? undefined : value)
  );
  return createHash('sha256').update(bound).digest('base64');
}

function thinkingFaults(asked: Request): string[] {
  return asked.messages.flatMap(({ content }, position) =>
    content.flatMap((block, index) => {
      const place = `messages.${position}.content.${index}`;
      if (block.type !== 'thinking') {
        return [];
      }
      if (index === content.length - 1) {
        return [`${place}: A message cannot end with thinking.`];
      }
      return block.signature === sign(asked, position, block.thinking)
        ? []
        : [`${place}: Invalid \`signature\` in \`thinking\` block.`];
    })
  );
}

function asChat({ model, system = [], messages, tools }: Request): ChatRequest {
  const functions = tools?.map(({ input_schema: parameters, ...tool }) => ({
    type: 'function' as const,
    function: { ...tool, parameters }
  }));
  return {
    model,
    messages: [
      ...system.map(({ text }) => ({ role: 'system' as const, content: text })),
      ...messages.flatMap(chatMessages)
    ],
    tools: functions,
    stream: true
  };
}

function chatMessages({
  role,
  content
}: z.infer<typeof message>): ChatMessage[] {
  if (role === 'user') {
    return content.map(block =>
      block.type === 'tool_result'
        ? {
            role: 'tool',
            tool_call_id: block.tool_use_id,
            content: block.content.map(chatPart)
          }
        : { role: 'user', content: [chatPart(block)] }
    );
  }
  const calls = content.filter(block => block.type === 'tool_use');
  const texts = content.filter(block => block.type === 'text');
  const tool_calls = calls.map(({ id, name, input }) => ({
    id,
    type: 'function' as const,
    function: { name, arguments: JSON.stringify(input) }
  }));
  return [
    { role, content: texts.map(({ text }) => text).join(''), tool_calls }
  ];
}

function chatPart(block: z.infer<typeof part>): ChatPart {
  if (block.type === 'text') {
    return { type: 'text', text: block.text };
  }
  const { media_type, data } = block.source;
  return {
    type: 'image_url',
    image_url: { url: `data:${media_type};base64,${data}` }
  };
}
