/** OpenAI's Responses, for a client that has the provider store nothing. */
import { z } from 'zod';
import {
  callId,
  ChatMessage,
  ChatPart,
  ChatRequest,
  contentFaults,
  imageUrl,
  issuesOf,
  text,
  toolName
} from './check';
import { Format } from './format';
import { callsOf, pieces, Reply } from './reply';

const parts = z
  .array(
    z.discriminatedUnion('type', [
      z.strictObject({ type: z.literal('input_text'), text }),
      z.strictObject({
        type: z.literal('input_image'),
        image_url: imageUrl,
        detail: z.literal('auto')
      })
    ])
  )
  .min(1);

const said = z.strictObject({
  type: z.literal('output_text'),
  text,
  annotations: z.tuple([])
});

const item = z.union([
  z.strictObject({
    type: z.literal('message'),
    role: z.literal('user'),
    content: parts
  }),
  z.strictObject({
    type: z.literal('message'),
    role: z.literal('assistant'),
    id: z.string().startsWith('msg').optional(),
    status: z.literal('completed').optional(),
    phase: z.enum(['commentary', 'final_answer']).optional(),
    content: z.union([text, z.tuple([said])])
  }),
  z.strictObject({
    type: z.literal('reasoning'),
    id: z.string().startsWith('rs'),
    summary: z.array(z.strictObject({ type: z.literal('summary_text'), text })),
    encrypted_content: z.string()
  }),
  z.strictObject({
    type: z.literal('function_call'),
    id: z.string().startsWith('fc').optional(),
    call_id: callId,
    name: toolName,
    arguments: z.string()
  }),
  z.strictObject({
    type: z.literal('function_call_output'),
    call_id: callId,
    output: z.union([text, parts])
  })
]);
type Item = z.infer<typeof item>;

const tool = z.strictObject({
  type: z.literal('function'),
  name: toolName,
  description: z.string(),
  parameters: z.looseObject({
    type: z.literal('object'),
    properties: z.looseObject({})
  }),
  strict: z.literal(false)
});

const request = z.strictObject({
  model: z.string().min(1),
  instructions: text.optional(),
  input: z.array(item).min(1),
  tools: z.array(tool).min(1).optional(),
  reasoning: z
    .strictObject({
      effort: z.enum(['none', 'low', 'medium', 'high']),
      summary: z.literal('auto').optional()
    })
    .optional(),
  max_output_tokens: z.int().min(16).optional(),
  store: z.literal(false),
  include: z.tuple([z.literal('reasoning.encrypted_content')]).optional(),
  stream: z.literal(true)
});
type Request = z.infer<typeof request>;

let replyCount = 0;

export const responses: Format = {
  read(sent, limits) {
    const { data, error } = request.safeParse(sent);
    if (error) {
      return { faults: issuesOf(error) };
    }
    const body = asChat(data);
    return {
      faults: [...reasoningFaults(data.input), ...contentFaults(body, limits)],
      body
    };
  },

  stream(reply, promptTokens, sent) {
    const events = outputOf(reply, request.parse(sent)).flatMap(
      ({ item, deltas }, output_index) =>
        [
          {
            type: 'output_item.added',
            item: { ...item, ...UNFINISHED[item.type] }
          },
          ...deltas.map(delta => ({ type: DELTAS[item.type], delta })),
          { type: 'output_item.done', item }
        ].map(event => ({
          ...event,
          type: `response.${event.type}`,
          output_index
        }))
    );
    const held = events.splice(-1);
    const usage = {
      input_tokens: promptTokens,
      input_tokens_details: { cached_tokens: reply.cached ?? 0 },
      output_tokens: events.length
    };
    const end = {
      type: reply.finish ? 'response.incomplete' : 'response.completed',
      response: {
        usage,
        error: null,
        incomplete_details: reply.finish ? { reason: reply.finish } : null
      }
    };
    return [
      [{ type: 'response.created', response: { usage: null } }, ...events],
      [...held, end]
    ];
  }
};

const DELTAS = {
  reasoning: 'reasoning_summary_text.delta',
  message: 'output_text.delta',
  function_call: 'function_call_arguments.delta'
};

const UNFINISHED = {
  reasoning: { summary: [], encrypted_content: null },
  message: { content: [] },
  function_call: { arguments: '' }
};

interface Output {
  item: { type: keyof typeof DELTAS } & Record<string, unknown>;
  deltas: string[];
}

/** The ids of a reply with reasoning share a mark, by which its items are later matched. */
function outputOf(reply: Reply, { include }: Request): Output[] {
  const { reasoning, text } = reply;
  const mark = `${reasoning ? 'r' : 'p'}${++replyCount}`;
  const output: Output[] = [];
  if (reasoning) {
    const id = `rs_${mark}`;
    const summary = [{ type: 'summary_text', text: reasoning }];
    const encrypted_content = include ? `sealed ${id}` : null;
    output.push({
      item: { type: 'reasoning', id, summary, encrypted_content },
      deltas: pieces(reasoning)
    });
  }
  if (text) {
    const content = [{ type: 'output_text', text, annotations: [] }];
    const phase = reply.calls?.length ? 'commentary' : 'final_answer';
    output.push({
      item: { type: 'message', id: `msg_${mark}`, phase, content },
      deltas: pieces(text)
    });
  }
  for (const { id, name, json } of callsOf(reply)) {
    const ids = { id: `fc_${mark}_${id}`, call_id: id };
    output.push({
      item: { type: 'function_call', ...ids, name, arguments: json },
      deltas: pieces(json)
    });
  }
  return output;
}

function reasoningFaults(items: Item[]): string[] {
  const ids = items.map(each => ('id' in each ? each.id : undefined) ?? '');
  const marks = ids.map(id => id.split('_')[1]);
  return items.flatMap((each, index) => {
    if (each.type !== 'reasoning') {
      const orphaned =
        marks[index]?.startsWith('r') && !ids.includes(`rs_${marks[index]}`);
      return orphaned
        ? [`${ids[index]} was provided without its required 'reasoning' item.`]
        : [];
    }
    if (each.encrypted_content !== `sealed ${each.id}`) {
      return [`The encrypted content for ${each.id} could not be verified.`];
    }
    return marks[index + 1] === marks[index]
      ? []
      : [`${each.id} was provided without its required following item.`];
  });
}

function asChat({ model, instructions, input, tools }: Request): ChatRequest {
  const messages: ChatMessage[] = instructions
    ? [{ role: 'system', content: instructions }]
    : [];
  for (const each of input) {
    const last = messages.at(-1);
    if (each.type === 'function_call') {
      const { call_id: id, name, arguments: json } = each;
      const call = {
        id,
        type: 'function',
        function: { name, arguments: json }
      } as const;
      if (last?.role === 'assistant') {
        (last.tool_calls ??= []).push(call);
      } else {
        messages.push({ role: 'assistant', content: null, tool_calls: [call] });
      }
    } else if (each.type === 'function_call_output') {
      const content = chatParts(each.output);
      messages.push({ role: 'tool', tool_call_id: each.call_id, content });
    } else if (each.type === 'message' && each.role === 'user') {
      messages.push({ role: 'user', content: chatParts(each.content) });
    } else if (each.type === 'message') {
      const { content } = each;
      messages.push({
        role: 'assistant',
        content: typeof content === 'string' ? content : content[0].text
      });
    }
  }
  const functions = tools?.map(({ name, description, parameters }) => ({
    type: 'function' as const,
    function: { name, description, parameters }
  }));
  return { model, messages, tools: functions, stream: true };
}

function chatParts(given: string | z.infer<typeof parts>): ChatPart[] {
  if (typeof given === 'string') {
    return [{ type: 'text', text: given }];
  }
  return given.map(part =>
    part.type === 'input_text'
      ? { type: 'text', text: part.text }
      : { type: 'image_url', image_url: { url: part.image_url } }
  );
}
