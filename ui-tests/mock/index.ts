/** A scripted model on loopback, as strict about requests as the real providers together. */
import { once } from 'node:events';
import {
  createServer,
  IncomingHttpHeaders,
  IncomingMessage,
  ServerResponse
} from 'node:http';
import { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { ChatRequest, imagesOf, Limits, textOf, tokensOf } from './check';
import { chat, Format } from './format';
import { messages } from './messages';
import { Reply, sendJson, sendReply } from './reply';
import { responses } from './responses';

export const MOCK_MODEL = 'scripted-model';

const FORMATS: Record<string, Format> = {
  'POST /v1/chat/completions': chat,
  'POST /v1/responses': responses,
  'POST /v1/messages': messages
};

export interface MockRequest {
  /** The conversation in Chat Completions' terms, whichever format it came in. */
  body: ChatRequest;
  /** The path, headers and body as they came. */
  path: string;
  headers: IncomingHttpHeaders;
  sent: unknown;
  /** The text of all messages, and of the last one. */
  text: string;
  last: string;
  /** The names of the tools offered. */
  tools: string[];
  /** Data URLs. */
  images: string[];
  key: string | undefined;
  /** Resolves when the connection has closed, from either end. */
  closed: Promise<unknown>;
}

/** A function that never resolves is a server that accepts the connection and sends nothing. */
export type Step = Reply | ((request: MockRequest) => Reply | Promise<Reply>);

interface Settings extends Limits {
  /** If set, any other key gets a 401 that echoes it, as some providers do. */
  key?: string;
}

export class MockModel {
  readonly requests: MockRequest[] = [];
  /** Why requests were refused. It should be empty when a test ends. */
  readonly violations: string[] = [];
  /** A test may change these; `reset` restores them. */
  settings: Settings;
  private steps: Step[] = [];
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(error => {
      this.violations.push(`The script failed: ${error}`);
      response.destroy();
    });
  });

  private constructor(private readonly initial: Settings) {
    this.settings = { ...initial };
  }

  static async start({
    port = 0,
    ...settings
  }: Partial<Settings> & { port?: number } = {}): Promise<MockModel> {
    const model = new MockModel({
      contextWindow: 128_000,
      vision: true,
      ...settings
    });
    await once(model.server.listen(port, '127.0.0.1'), 'listening');
    return model;
  }

  /** The base URL, which ends in `/v1`. */
  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  /** Queues one step for each coming request. A request beyond the script is a violation. */
  script(...steps: Step[]): void {
    this.steps.push(...steps);
  }

  reset(): void {
    this.steps = [];
    this.requests.length = 0;
    this.violations.length = 0;
    this.settings = { ...this.initial };
  }

  async close(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }

  private async serve(
    incoming: IncomingMessage,
    response: ServerResponse
  ): Promise<void> {
    const route = `${incoming.method} ${incoming.url}`;
    const format = FORMATS[route];
    const key = keyOf(incoming);
    if (this.settings.key && key !== this.settings.key) {
      const message = `Incorrect API key provided: ${key ?? 'none'}`;
      sendJson(response, 401, { error: { message, code: 'invalid_api_key' } });
    } else if (route === 'GET /v1/models') {
      sendJson(response, 200, { object: 'list', data: [this.listing()] });
    } else if (format) {
      await this.complete(format, incoming, response);
    } else {
      sendJson(response, 404, { error: { message: `No route ${route}.` } });
    }
  }

  private listing(): object {
    const { contextWindow, vision } = this.settings;
    return {
      id: MOCK_MODEL,
      object: 'model',
      owned_by: 'tests',
      context_length: contextWindow,
      architecture: { input_modalities: vision ? ['text', 'image'] : ['text'] }
    };
  }

  private async complete(
    format: Format,
    incoming: IncomingMessage,
    response: ServerResponse
  ): Promise<void> {
    const sent = await json(incoming);
    const { faults, body } = format.read(sent, this.settings);
    if (!body || faults.length > 0) {
      this.refuse(response, faults);
      return;
    }
    const texts = body.messages.map(textOf);
    const request: MockRequest = {
      body,
      path: incoming.url ?? '',
      headers: incoming.headers,
      sent,
      text: texts.join('\n'),
      last: texts.at(-1) ?? '',
      tools: body.tools?.map(tool => tool.function.name) ?? [],
      images: imagesOf(body),
      key: keyOf(incoming),
      closed: new Promise(resolve => response.once('close', resolve))
    };
    this.requests.push(request);
    const step = this.steps.shift();
    if (!step) {
      const last = request.last.slice(0, 300);
      this.refuse(response, [`The script has no reply to: ${last}`]);
      return;
    }
    const reply = typeof step === 'function' ? await step(request) : step;
    await sendReply(response, reply, () =>
      format.stream(reply, tokensOf(body), sent)
    );
  }

  private refuse(response: ServerResponse, faults: string[]): void {
    this.violations.push(...faults);
    sendJson(response, 400, {
      error: { type: 'invalid_request_error', message: faults.join(' ') }
    });
  }
}

function keyOf({ headers }: IncomingMessage): string | undefined {
  return headers.authorization?.replace(/^Bearer /, '');
}
