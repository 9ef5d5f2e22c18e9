import { messageOf } from '../base/errors';
import { EXIT, ExitStatus, UsageError } from './exit';
import { say } from './terminal/output';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const OLDEST_NODE = '20.19';

/** A subcommand. `stop` aborts on Ctrl+C, after which it cleans up and returns. */
export type Work = (stop: AbortSignal) => Promise<ExitStatus>;

/** Does the work, and ends the process with its status. A second Ctrl+C ends it at once. */
export async function runToExit(work: Work): Promise<never> {
  const stop = new AbortController();
  let received: NodeJS.Signals | undefined;
  const onSignal = (signal: NodeJS.Signals): void => {
    SIGNALS.forEach(each => process.off(each, onSignal));
    received = signal;
    stop.abort();
  };
  SIGNALS.forEach(signal => process.on(signal, onSignal));
  prepareConsole();
  const status = await checked(work, stop.signal);
  await Promise.all([process.stdout, process.stderr].map(flushed));
  if (received && process.platform !== 'win32') {
    // Only this tells a shell to leave its loop too.
    process.kill(process.pid, received);
  }
  process.exit(status);
}

async function checked(work: Work, stop: AbortSignal): Promise<ExitStatus> {
  try {
    checkNode();
    return await work(stop);
  } catch (error) {
    say(error === stop.reason ? 'Stopped.' : `sidecell: ${messageOf(error)}`);
    return error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}

function checkNode(): void {
  const { node } = process.versions;
  if (node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0) {
    throw new Error(
      `Node ${node} is too old. Install Node ${OLDEST_NODE} or newer, or run: pip install "jupyterlab-sidecell[cli]"`
    );
  }
}

/** JupyterLab's libraries are written for a browser, where nobody reads the console and a stray rejection ends nothing. */
function prepareConsole(): void {
  const ignore = (): void => undefined;
  console.debug = console.log = console.info = console.warn = ignore;
  console.error = ignore;
  process.on('unhandledRejection', ignore);
  // The reader of a pipe may leave early, and the work must still be saved.
  [process.stdout, process.stderr].forEach(it => it.on('error', ignore));
}

function flushed(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise(resolve => stream.write('', resolve));
}
