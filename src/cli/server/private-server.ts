import { ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { within } from '../../base/abort';

/** How much of the server's log an error quotes, in characters. */
const LOG_TAIL = 2000;
/** A kernel that ignores its shutdown is killed by the server after five seconds. */
const STOP_LIMIT = 15_000;

/** A Jupyter server of this process's own. It watches its standard input, so it also ends if this is killed. */
export class PrivateServer {
  /** The line of JSON that it prints once it listens. */
  readonly greeting: Promise<string>;
  /** Aborts if it ends by itself. */
  readonly lost: AbortSignal;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly ended: Promise<boolean>;
  private log = '';

  /** The command is Python, the companion's `cli/serve.py` and the root folder. */
  constructor([python, ...args]: [string, string, string], env = process.env) {
    // In a process group of its own, Ctrl+C leaves it time to store how the turn has stopped.
    this.child = spawn(python, args, {
      env,
      detached: true,
      windowsHide: true
    });
    const { stdin, stdout, stderr } = this.child;
    stdin.on('error', () => undefined);
    stderr.on('data', (text: Buffer) => {
      this.log = (this.log + String(text)).slice(-LOG_TAIL);
    });
    const lost = new AbortController();
    this.lost = lost.signal;
    this.ended = new Promise(resolve => {
      const end = (): void => {
        lost.abort(
          new Error(`The private Jupyter server has ended.\n${this.log}`.trim())
        );
        resolve(true);
      };
      this.child.on('exit', end).on('error', end);
    });
    this.greeting = new Promise((resolve, reject) => {
      // A config file may print something first.
      createInterface(stdout).on('line', line => {
        if (line.startsWith('{"url"')) {
          resolve(line);
        }
      });
      void this.ended.then(() => reject(this.lost.reason as Error));
    });
    this.greeting.catch(() => undefined);
  }

  /** Resolves when the server and its kernels are gone. */
  async stop(): Promise<void> {
    this.child.stdin.end();
    if (!(await within(this.ended, STOP_LIMIT))) {
      this.child.kill('SIGKILL');
    }
  }
}
