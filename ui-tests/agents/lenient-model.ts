/** A scripted model for real agents, whose requests hold much that the strict mock refuses. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as textOf } from 'node:stream/consumers';
import {
  callsOf,
  chatStream,
  Reply,
  sendJson,
  sendReply,
  Stream
} from '../mock/reply';

export const PORT = 18_080;

const STREAMS: Record<string, (reply: Reply) => Stream> = {
  '/v1/chat/completions': reply => chatStream(reply, 1),
  '/v1/messages': messagesStream,
  '/v1/responses': responsesStream
};

export class LenientModel {
  /** The bodies of all requests, and of those that offered tools. */
  readonly all: string[] = [];
  readonly requests: string[] = [];
  readonly steps: Reply[] = [];
  private readonly server = createServer(async (request, response) => {
    const stream = STREAMS[request.url?.split('?')[0] ?? ''];
    const body = await textOf(request);
    if (!stream) {
      return sendJson(response, 404, {});
    }
    this.all.push(body);
    // An agent also asks for such things as a title.
    const isStep =
      /"tools":\[\{/.test(body) && !body.includes('very short title');
    if (isStep) {
      this.requests.push(body);
    }
    const reply = (isStep && this.steps.shift()) || { text: 'Unscripted.' };
    await sendReply(response, reply, () => stream(reply));
  });

  async listen(): Promise<void> {
    await once(this.server.listen(PORT, '127.0.0.1'), 'listening');
  }

  async close(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }
}

function messagesStream(reply: Reply): Stream {
  const { text } = reply;
  const blocks = [
    ...(text
      ? [
          [
            { type: 'text', text: '' },
            { type: 'text_delta', text }
          ]
        ]
      : []),
    ...callsOf(reply).map(({ id, name, json }) => [
      { type: 'tool_use', id, name, input: {} },
      { type: 'input_json_delta', partial_json: json }
    ])
  ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: randomUUID(),
    type: 'message',
    role: 'assistant',
    model: 'scripted',
    content: [],
    usage
  };
  const delta = { stop_reason: reply.calls ? 'tool_use' : 'end_turn' };
  return [
    [
      { type: 'message_start', message },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: 'content_block_start', index, content_block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index }
      ])
    ],
    [{ type: 'message_delta', delta, usage }, { type: 'message_stop' }]
  ];
}

/** Codex's models call tools from a script, which is the input of the tool `exec`. */
function responsesStream(reply: Reply): Stream {
  const { text } = reply;
  const id = randomUUID();
  const message = { type: 'message', role: 'assistant', id: `msg_${id}` };
  const done = (item: object) => ({ type: 'response.output_item.done', item });
  const said = [
    { type: 'response.output_item.added', item: { ...message, content: [] } },
    { type: 'response.output_text.delta', delta: text },
    done({ ...message, content: [{ type: 'output_text', text }] })
  ];
  const calls = callsOf(reply).map(({ id, name, json }) =>
    done({
      type: 'custom_tool_call',
      call_id: id,
      name: 'exec',
      input: `// @exec: {"yield_time_ms": 300000}\ntext(await tools.${name}(${json}))`
    })
  );
  return [
    [{ type: 'response.created', response: { id } }, ...(text ? said : [])],
    [...calls, { type: 'response.completed', response: { id } }]
  ];
}
