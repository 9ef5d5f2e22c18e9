import { ServerResponse } from 'node:http';

export interface Call {
  name: string;
  /** A string is sent as it is, so it can be malformed. */
  args?: Record<string, unknown> | string;
  id?: string;
}

/** One scripted answer: an HTTP error if it has a `status`, and otherwise a stream. */
export interface Reply {
  reasoning?: string;
  text?: string;
  calls?: Call[];
  /** Awaited in mid-stream: after the text, and before the end of the last call. */
  hold?: Promise<unknown>;
  /** In the wire format's own words. */
  finish?: string;
  /** How many of the prompt's tokens are reported as cached. */
  cached?: number;
  /** Breaks the connection where `hold` waits. */
  drop?: boolean;
  /** The stream's events as they are, in place of all the above. A string is sent unframed. */
  events?: unknown[];
  status?: number;
  /** The error's message, or the whole body. */
  error?: string | object;
  headers?: Record<string, string>;
}

/** A reply's events: those before `hold`, and the rest. */
export type Stream = [before: unknown[], after: unknown[]];

const PIECE = /.{1,12}/gsu;

let callCount = 0;

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  headers?: Record<string, string>
): void {
  response.writeHead(status, {
    'content-type': 'application/json',
    ...headers
  });
  response.end(JSON.stringify(body));
}

export async function sendReply(
  response: ServerResponse,
  reply: Reply,
  streamOf: () => Stream
): Promise<void> {
  if (reply.status) {
    const { error = 'A scripted error.' } = reply;
    const body =
      typeof error === 'string' ? { error: { message: error } } : error;
    sendJson(response, reply.status, body, reply.headers);
    return;
  }
  const [before, after] = reply.events ? [reply.events, []] : streamOf();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  before.forEach(event => response.write(framed(event)));
  await reply.hold;
  if (reply.drop) {
    response.socket?.end();
    return;
  }
  after.forEach(event => response.write(framed(event)));
  response.end();
}

export function framed(event: unknown): string {
  if (typeof event === 'string') {
    return event;
  }
  const { type } = event as { type?: string };
  return `${type ? `event: ${type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}

export function pieces(whole: string): string[] {
  return whole.match(PIECE) ?? [];
}

/** A reply's calls, each with an id and its arguments as JSON. */
export function callsOf({
  calls = []
}: Reply): { id: string; name: string; json: string }[] {
  return calls.map(({ name, args = {}, id }) => ({
    id: id ?? `call_${++callCount}`,
    name,
    json: typeof args === 'string' ? args : JSON.stringify(args)
  }));
}

export function chatStream(reply: Reply, promptTokens: number): Stream {
  const chunks = deltasOf(reply).map(delta => chunk(delta));
  const held = reply.calls?.length ? chunks.splice(-1) : [];
  const usage = {
    prompt_tokens: promptTokens,
    completion_tokens: chunks.length,
    prompt_tokens_details: { cached_tokens: reply.cached }
  };
  const finish = chunk(
    {},
    reply.finish ?? (held.length ? 'tool_calls' : 'stop')
  );
  return [
    chunks,
    [...held, finish, { choices: [], usage }, 'data: [DONE]\n\n']
  ];
}

/** A stream event with one delta. */
export function chunk(delta: object, finish: string | null = null): object {
  return { choices: [{ index: 0, delta, finish_reason: finish }] };
}

function deltasOf(reply: Reply): object[] {
  const { reasoning = '', text = '' } = reply;
  return [
    { role: 'assistant', content: '' },
    ...pieces(reasoning).map(piece => ({ reasoning_content: piece })),
    ...pieces(text).map(piece => ({ content: piece })),
    ...callsOf(reply).flatMap(({ id, name, json }, index) =>
      [
        { id, type: 'function', function: { name, arguments: '' } },
        ...pieces(json).map(piece => ({ function: { arguments: piece } }))
      ].map(part => ({ tool_calls: [{ index, ...part }] }))
    )
  ];
}
