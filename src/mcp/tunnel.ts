import { Incoming, Outgoing } from './frames';

/** The statuses for which a `Response` may not have a body. */
const BODILESS = [204, 205, 304];

interface Exchange {
  respond(response: Response): void;
  body: ReadableStream<Uint8Array>;
  writer: ReadableStreamDefaultController<Uint8Array>;
  fail(error: unknown): void;
  forget(): void;
}

/** A `fetch` that goes through the companion, which adds the server's address and secrets. */
export class Tunnel {
  private readonly exchanges = new Map<number, Exchange>();
  private count = 0;

  constructor(private readonly send: (frame: Outgoing) => void) {}

  readonly fetch = (_: unknown, init: RequestInit = {}): Promise<Response> =>
    new Promise((resolve, reject) => {
      const { method = 'GET', headers, body, signal } = init;
      signal?.throwIfAborted();
      const id = this.count++;
      this.exchanges.set(id, this.exchange(id, resolve, reject, signal));
      this.send({
        type: 'request',
        id,
        method,
        headers: Object.fromEntries(new Headers(headers)),
        body: typeof body === 'string' ? body : undefined
      });
    });

  receive(frame: Extract<Incoming, { id: number }>): void {
    const exchange = this.exchanges.get(frame.id);
    if (!exchange) {
      return;
    }
    if (frame.type === 'response') {
      const { status, headers } = frame;
      const body = BODILESS.includes(status) ? null : exchange.body;
      // Proxies answer with statuses that a `Response` cannot have.
      const init = { status: status < 600 ? status : 502, headers };
      exchange.respond(new Response(body, init));
    } else if (frame.type === 'body') {
      exchange.writer.enqueue(new TextEncoder().encode(frame.text));
    } else if (frame.fault) {
      exchange.fail(new Error(frame.fault));
    } else {
      exchange.forget();
      exchange.writer.close();
    }
  }

  private exchange(
    id: number,
    respond: Exchange['respond'],
    reject: Exchange['fail'],
    signal: AbortSignal | null | undefined
  ): Exchange {
    const forget = (): void => {
      this.exchanges.delete(id);
      signal?.removeEventListener('abort', abort);
    };
    const fail = (error: unknown): void => {
      forget();
      reject(error);
      writer.error(error);
    };
    const abort = (): void => {
      fail(signal?.reason);
      this.send({ type: 'abort', id });
    };
    let writer!: Exchange['writer'];
    const body = new ReadableStream<Uint8Array>({
      start: controller => void (writer = controller),
      cancel: abort
    });
    signal?.addEventListener('abort', abort);
    return { respond, body, writer, fail, forget };
  }
}
