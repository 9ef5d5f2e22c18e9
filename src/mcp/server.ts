import { within } from '../base/abort';
import { messageOf } from '../base/errors';
import { terminalText } from '../base/plain-text';
import { OpenChannel } from './frames';
import { ServerEntry } from './listing';
import { Offering } from './server-tool';
import type { Session } from './session';

const LOG_LINES = 200;
const LOG_WIDTH = 1000;
/** How long a message waits for a server to start. A slower server joins with a later message. */
const PATIENCE_MS = 15_000;

export type State = 'stopped' | 'starting' | 'running' | 'failed';

interface Run {
  session: Promise<Session>;
  end: AbortController;
}

/** A configured server, which keeps its state, log and last offering across restarts. */
export class Server {
  state: State = 'stopped';
  /** Why it has failed. */
  fault = '';
  /** Set while the server wants the user to sign in. */
  challenge: string | undefined;
  log: string[] = [];
  offering: Offering | undefined;
  /** Resolves once the server has started, has failed, or has taken too long to wait for. */
  settled: Promise<unknown> = Promise.resolve();
  private run: Run | undefined;

  constructor(
    public entry: ServerEntry,
    /** One of the notebooks that it is configured for. */
    public notebook: string,
    private readonly openChannel: OpenChannel,
    private readonly changed: () => void
  ) {}

  /** Restarts the server if necessary, for example after a crash or after the computer slept. */
  session(): Promise<Session> {
    return (this.run ?? this.start()).session;
  }

  start(): Run {
    this.stop();
    const end = new AbortController();
    const run = (this.run = { session: this.open(end), end });
    this.settled = within(run.session, PATIENCE_MS).catch(() => {});
    this.enter('starting');
    return run;
  }

  stop(): void {
    this.run?.end.abort(new Error('The server was stopped.'));
    this.run = this.challenge = undefined;
    this.enter('stopped');
  }

  private async open(end: AbortController): Promise<Session> {
    const { signal } = end;
    const lost = (reason: string): void => {
      if (!signal.aborted) {
        end.abort(new Error(reason));
        this.run = undefined;
        this.enter('failed', reason);
      }
    };
    try {
      const { Session } = await import('./session');
      const session = await Session.open({
        entry: () => this.entry,
        openChannel: receive =>
          this.openChannel(this.notebook, this.entry, receive),
        log: lines => this.note(lines),
        offered: offering => {
          this.offering = offering;
          this.changed();
        },
        challenged: challenge => {
          this.challenge = challenge;
          this.changed();
        },
        lost,
        signal
      });
      signal.throwIfAborted();
      this.enter('running');
      return session;
    } catch (error) {
      lost(messageOf(error));
      throw error;
    }
  }

  private note(lines: string[]): void {
    const plain = lines.map(line => terminalText(line.slice(0, LOG_WIDTH)));
    this.log = [...this.log, ...plain].slice(-LOG_LINES);
    this.changed();
  }

  private enter(state: State, fault = ''): void {
    this.state = state;
    this.fault = fault;
    this.changed();
  }
}
