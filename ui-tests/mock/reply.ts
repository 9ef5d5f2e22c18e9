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
  finish?: string;
  /** Breaks the connection where `hold` waits. */
  drop?: boolean;
  /** The stream's events as they are, in place of all the above. A string is sent unframed. */
  events?: unknown[];
  status?: number;
  /** The error's message, or the whole body. */
  error?: string | object;
  headers?: Record<string, string>;
}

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
  promptTokens: number
): Promise<void> {
  if (reply.status) {
    const { error = 'A scripted error.' } = reply;
    const body =
      typeof error === 'string' ? { error: { message: error } } : error;
    sendJson(response, reply.status, body, reply.headers);
    return;
  }
  const send = (event: unknown): void => {
    const framed = `data: ${JSON.stringify(event)}\n\n`;
    response.write(typeof event === 'string' ? event : framed);
  };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (reply.events) {
    reply.events.forEach(send);
    response.end();
    return;
  }
  const deltas = deltasOf(reply);
  const held = reply.calls?.length ? deltas.splice(-1) : [];
  deltas.forEach(delta => send(chunk(delta)));
  await reply.hold;
  if (reply.drop) {
    response.socket?.end();
    return;
  }
  held.forEach(delta => send(chunk(delta)));
  send(chunk({}, reply.finish ?? (held.length ? 'tool_calls' : 'stop')));
  const usage = {
    prompt_tokens: promptTokens,
    completion_tokens: deltas.length
  };
  send({ choices: [], usage });
  response.end('data: [DONE]\n\n');
}

/** A stream event with one delta. */
export function chunk(delta: object, finish: string | null = null): object {
  return { choices: [{ index: 0, delta, finish_reason: finish }] };
}

function deltasOf({ reasoning = '', text = '', calls = [] }: Reply): object[] {
  const pieces = (whole: string): string[] => whole.match(PIECE) ?? [];
  return [
    { role: 'assistant', content: '' },
    ...pieces(reasoning).map(piece => ({ reasoning_content: piece })),
    ...pieces(text).map(piece => ({ content: piece })),
    ...calls.flatMap(({ name, args = {}, id }, index) =>
      [
        {
          id: id ?? `call_${++callCount}`,
          type: 'function',
          function: { name, arguments: '' }
        },
        ...pieces(typeof args === 'string' ? args : JSON.stringify(args)).map(
          piece => ({ function: { arguments: piece } })
        )
      ].map(part => ({ tool_calls: [{ index, ...part }] }))
    )
  ];
}
