import { PromiseDelegate, UUID } from '@lumino/coreutils';
import * as z from 'zod/mini';
import { Translation } from '../base/translation';
import { claim, HostKind, Leases } from '../notebook/leases';
import { Companion } from './companion';

const RECONNECT_MS = 2000;

const frame = z.object({
  n: z.number(),
  claims: z.array(claim),
  kept: z.array(z.string())
});

/** Leases in the companion. They last as long as one socket, so they end with their page or process. */
export class ServerLeases extends Leases {
  private socket: WebSocket | undefined;
  private count = 0;
  private kept: readonly string[] = [];
  private readonly unanswered = new Map<number, PromiseDelegate<void>>();
  /** A server that has never answered may lack the companion, and is not tried again unasked. */
  private reconnects = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly companion: Companion,
    private readonly host: HostKind,
    private readonly trans: Translation
  ) {
    super(UUID.uuid4());
  }

  /** Gives up all claims, so that a process can end. */
  dispose(): void {
    this.reconnects = false;
    clearTimeout(this.timer);
    this.socket?.close();
  }

  /** For a notebook with a claim of this holder's. The answer to that claim tells, so this asks nothing. */
  async hasKeptRun(notebook: string): Promise<boolean> {
    await this.unanswered.get(this.count)?.promise.catch(() => undefined);
    return this.kept.includes(notebook);
  }

  protected declare(): Promise<void> {
    if (!this.socket && this.wishes.length === 0) {
      return Promise.resolve();
    }
    const answered = new PromiseDelegate<void>();
    this.unanswered.set(++this.count, answered);
    this.socket ??= this.connect();
    if (this.socket.readyState === this.socket.OPEN) {
      this.send();
    }
    return answered.promise;
  }

  private connect(): WebSocket {
    const { holder, host } = this;
    const socket = this.companion.socket('leases', { holder, host });
    socket.onopen = () => {
      this.reconnects = true;
      this.send();
    };
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const answer = frame.safeParse(JSON.parse(data));
      if (answer.success) {
        this.onFrame(answer.data);
      } else {
        this.fail(
          this.trans.__(
            'The Jupyter server runs another version of Sidecell. Restart it with this one.'
          )
        );
      }
    };
    // Under Node an error without a listener ends the process. A close always follows.
    socket.onerror = () => undefined;
    socket.onclose = ({ reason }) => this.onClose(reason);
    return socket;
  }

  private send(): void {
    this.socket?.send(JSON.stringify({ n: this.count, claims: this.wishes }));
  }

  private onFrame({ n, claims, kept }: z.infer<typeof frame>): void {
    this.kept = kept;
    this.receive(claims);
    this.unanswered.forEach((answered, number) => {
      if (number <= n) {
        this.unanswered.delete(number);
        answered.resolve();
      }
    });
  }

  private fail(reason: string): void {
    this.unanswered.forEach(answered => answered.reject(new Error(reason)));
    this.unanswered.clear();
  }

  private onClose(reason: string): void {
    this.socket = undefined;
    this.fail(
      reason || this.trans.__('The connection to the Jupyter server was lost.')
    );
    clearTimeout(this.timer);
    if (this.reconnects) {
      this.timer = setTimeout(
        () => void this.declare().catch(() => undefined),
        RECONNECT_MS
      );
    }
  }
}
