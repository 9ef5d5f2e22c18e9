/** The scripted model of the browser tests, but timed, open to any client and to requests from a page. */
import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { MOCK_MODEL } from '../../ui-tests/mock';
import { ChatRequest } from '../../ui-tests/mock/check';
import {
  chatStream,
  chunk,
  framed,
  Reply,
  sendJson,
  sendReply
} from '../../ui-tests/mock/reply';

const WINDOW = 128_000;
const SUMMARY = { text: 'The steps so far changed and ran cells as asked.' };

export interface TimedReply extends Reply {
  /** Milliseconds from the request to the reply. */
  latency?: number;
  /** Pieces of text that come before the rest, evenly over `duration` milliseconds. */
  paced?: { pieces: string[]; duration: number };
}

/** A request, with when it began to arrive and when its reply ended, in ms since 1970. */
export interface Exchange {
  body: ChatRequest;
  arrived: number;
  ended: number;
}

function now(): number {
  return performance.timeOrigin + performance.now();
}

export class TimedModel {
  contextWindow = WINDOW;
  private replies: TimedReply[] = [];
  private exchanges: Exchange[] = [];
  private readonly server = createServer(
    (request, response) => void this.serve(request, response)
  );

  static async start(): Promise<TimedModel> {
    const model = new TimedModel();
    await once(model.server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  /** Sets the replies to the coming requests, and gives the list to which these will be added. */
  script(replies: TimedReply[]): Exchange[] {
    this.replies = [...replies];
    return (this.exchanges = []);
  }

  reset(): void {
    this.contextWindow = WINDOW;
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async serve(
    request: IncomingMessage,
    response: ServerResponse
  ): Promise<void> {
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-allow-headers', '*, authorization');
    response.setHeader('access-control-max-age', '7200');
    if (request.method === 'OPTIONS') {
      response.writeHead(204).end();
    } else if (request.url === '/v1/chat/completions') {
      await this.complete(request, response);
    } else if (request.url === '/v1/models') {
      const model = { id: MOCK_MODEL, context_length: this.contextWindow };
      sendJson(response, 200, { data: [model] });
    } else {
      sendJson(response, 404, { error: { message: 'No such route.' } });
    }
  }

  private async complete(
    request: IncomingMessage,
    response: ServerResponse
  ): Promise<void> {
    const arrived = now();
    const sent = await text(request);
    const exchange: Exchange = { body: JSON.parse(sent), arrived, ended: NaN };
    this.exchanges.push(exchange);
    // Only an inline completion and a request to condense the conversation come without tools.
    const reply: TimedReply =
      exchange.body.tools || sent.includes('<caret/>')
        ? (this.replies.shift() ?? {
            status: 400,
            error: 'The script is over.'
          })
        : SUMMARY;
    if (reply.latency) {
      await sleep(arrived + reply.latency - now());
    }
    const stream = () => chatStream(reply, Math.ceil(sent.length / 4));
    if (reply.paced) {
      await sendPaced(response, reply.paced);
      response.end(stream().flat().map(framed).join(''));
    } else {
      await sendReply(response, reply, stream);
    }
    exchange.ended = now();
  }
}

async function sendPaced(
  response: ServerResponse,
  { pieces, duration }: NonNullable<TimedReply['paced']>
): Promise<void> {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const start = now();
  for (const [index, content] of pieces.entries()) {
    await sleep(
      Math.max(0, start + (duration * index) / pieces.length - now())
    );
    response.write(framed(chunk({ role: 'assistant', content })));
  }
}
