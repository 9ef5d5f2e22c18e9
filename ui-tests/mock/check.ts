/** What real providers refuse in a Chat Completions request, all together. */
import { z } from 'zod';

export interface Limits {
  contextWindow: number;
  vision: boolean;
}

const TOKENS_PER_IMAGE = 800;

export const toolName = z.string().regex(/^[A-Za-z_][\w-]{0,63}$/);
export const callId = z.string().regex(/^[\w-]{1,40}$/);
export const text = z
  .string()
  .regex(/\S/, 'must not be empty')
  .refine(value => !/\p{Surrogate}/u.test(value), 'must be valid Unicode');

export const imageUrl = z
  .string()
  .regex(/^data:image\/(png|jpeg|gif|webp);base64,[\w+/=]+$/);

const part = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text }),
  z.strictObject({
    type: z.literal('image_url'),
    image_url: z.strictObject({ url: imageUrl })
  })
]);

const call = z.strictObject({
  id: callId,
  type: z.literal('function'),
  function: z.strictObject({
    name: toolName,
    arguments: z.string().refine(isJsonObject, 'must be a JSON object')
  }),
  extra_content: z.unknown().optional()
});

const message = z.discriminatedUnion('role', [
  z.strictObject({ role: z.literal('system'), content: text }),
  z.strictObject({
    role: z.literal('user'),
    content: z.union([text, z.array(part).min(1)])
  }),
  z
    .strictObject({
      role: z.literal('assistant'),
      content: text.nullable(),
      tool_calls: z.array(call).min(1).optional(),
      reasoning_content: z.string().optional()
    })
    .refine(
      ({ content, tool_calls }) => content !== null || tool_calls,
      'needs content or tool_calls'
    ),
  z.strictObject({
    role: z.literal('tool'),
    tool_call_id: callId,
    content: text
  })
]);

const tool = z.strictObject({
  type: z.literal('function'),
  function: z.strictObject({
    name: toolName,
    description: z.string(),
    parameters: z.looseObject({
      type: z.literal('object'),
      properties: z.record(z.string(), z.unknown())
    })
  })
});

const chatRequest = z.strictObject({
  model: z.string().min(1),
  messages: z.array(message).min(1),
  tools: z.array(tool).min(1).max(128).optional(),
  reasoning_effort: z.enum(['none', 'low', 'medium', 'high']).optional(),
  max_tokens: z.int().positive().optional(),
  temperature: z.number().min(0).max(2).optional(),
  max_completion_tokens: z.int().positive().optional(),
  stream: z.literal(true),
  return_progress: z.boolean().optional(),
  chat_template_kwargs: z
    .strictObject({ enable_thinking: z.boolean() })
    .optional(),
  stream_options: z.strictObject({ include_usage: z.boolean() }).optional()
});

export type ChatPart = z.infer<typeof part>;

/** Only in the other formats can a result have parts. */
export type ChatMessage =
  | z.infer<typeof message>
  | { role: 'tool'; tool_call_id: string; content: ChatPart[] };

export type ChatRequest = Omit<z.infer<typeof chatRequest>, 'messages'> & {
  messages: ChatMessage[];
};

/** The reasons to refuse a request; none for a valid one. */
export function checkRequest(body: unknown, limits: Limits): string[] {
  const { data: request, error } = chatRequest.safeParse(body);
  if (error) {
    return issuesOf(error);
  }
  return [...orderFaults(request.messages), ...contentFaults(request, limits)];
}

export function issuesOf({ issues }: z.ZodError): string[] {
  return issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
}

/** The faults that a request can have in any wire format. */
export function contentFaults(request: ChatRequest, limits: Limits): string[] {
  const faults = [
    ...pairingFaults(request.messages),
    ...toolFaults(request.tools ?? [])
  ];
  if (!limits.vision && imagesOf(request).length > 0) {
    faults.push('This model does not support image input.');
  }
  const tokens = tokensOf(request);
  if (tokens > limits.contextWindow) {
    faults.push(
      `This model's maximum context length is ${limits.contextWindow} tokens, and the request has ${tokens}.`
    );
  }
  return faults;
}

/** A message's text, without its images. */
export function textOf({ content }: ChatMessage): string {
  return Array.isArray(content)
    ? content.map(part => (part.type === 'text' ? part.text : '')).join('\n')
    : (content ?? '');
}

/** The data URLs of a request's images. */
export function imagesOf({ messages }: ChatRequest): string[] {
  return messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .flatMap(part => (part.type === 'image_url' ? [part.image_url.url] : []));
}

/** The scripted model's tokens are four characters long. */
export function tokensOf(request: ChatRequest): number {
  const written = JSON.stringify([request.messages, request.tools], (key, v) =>
    key === 'image_url' ? undefined : v
  );
  return (
    Math.ceil(written.length / 4) + TOKENS_PER_IMAGE * imagesOf(request).length
  );
}

export function orderFaults(messages: { role: string }[]): string[] {
  const roles = messages.map(({ role }) => role);
  const turns = roles[0] === 'system' ? roles.slice(1) : roles;
  const faults: string[] = [];
  if (turns.includes('system')) {
    faults.push('Only the first message may be a system message.');
  }
  if (turns[0] !== 'user') {
    faults.push('The conversation must start with a user message.');
  }
  if (turns.at(-1) === 'assistant') {
    faults.push('The conversation must not end with an assistant message.');
  }
  if (turns.some((role, i) => role !== 'tool' && role === turns[i - 1])) {
    faults.push('Roles must alternate.');
  }
  return faults;
}

function pairingFaults(messages: ChatMessage[]): string[] {
  const faults: string[] = [];
  const used = new Set<string>();
  const open = new Set<string>();
  const closeTurn = (): void => {
    open.forEach(id => faults.push(`The call ${id} has no result.`));
    open.clear();
  };
  for (const message of messages) {
    if (message.role !== 'tool') {
      closeTurn();
    } else if (!open.delete(message.tool_call_id)) {
      faults.push(`The result ${message.tool_call_id} answers no open call.`);
    }
    const calls = message.role === 'assistant' ? message.tool_calls : [];
    for (const { id } of calls ?? []) {
      if (used.has(id)) {
        faults.push(`The call id ${id} is used twice.`);
      }
      used.add(id);
      open.add(id);
    }
  }
  closeTurn();
  return faults;
}

function toolFaults(tools: z.infer<typeof tool>[]): string[] {
  const names = tools.map(tool => tool.function.name);
  return tools.flatMap(({ function: { name, parameters } }, index) => [
    ...(names.indexOf(name) < index ? [`Two tools are named ${name}.`] : []),
    ...schemaFaults(parameters).map(fault => `The schema of ${name} ${fault}.`)
  ]);
}

const schemaNode = z.looseObject({
  type: z.unknown().optional(),
  items: z.unknown().optional(),
  required: z.array(z.string()).default([]),
  properties: z.record(z.string(), z.unknown()).default({}),
  anyOf: z.array(z.unknown()).default([]),
  oneOf: z.array(z.unknown()).default([])
});

export function schemaFaults(value: unknown): string[] {
  const { data: schema } = schemaNode.safeParse(value);
  if (!schema) {
    return ['is not a JSON Schema'];
  }
  const { items, properties, anyOf, oneOf } = schema;
  const nested = [...Object.values(properties), ...anyOf, ...oneOf];
  return [
    ...['$schema', '$ref'].filter(key => key in schema).map(k => `uses ${k}`),
    ...(schema.type === 'array' && !items
      ? ['has an array without items']
      : []),
    ...schema.required
      .filter(name => !(name in properties))
      .map(name => `requires the undefined property ${name}`),
    ...(items ? [items, ...nested] : nested).flatMap(schemaFaults)
  ];
}

function isJsonObject(json: string): boolean {
  try {
    return z.looseObject({}).safeParse(JSON.parse(json)).success;
  } catch {
    return false;
  }
}
