import type { Kernel } from '@jupyterlab/services';
import { Command } from '../../ui-tests/harness/command';
import type { JupyterServer } from '../../ui-tests/harness/server';
import type { Attempt } from './results';

/** Where a question is worked on. */
export interface Desk {
  server: JupyterServer;
  notebook: string;
}

/** One question for one arm, in an empty notebook that has a kernel. */
export interface Trial extends Desk {
  kernel: Kernel.IModel;
  message: string;
  steps: number;
  /** Aborts when the question's time is up. */
  signal: AbortSignal;
}

export interface Outcome {
  attempt: Attempt;
  transcript: readonly object[];
}

export const OUT_OF_TIME = 'Out of time.';

/** Runs the `sidecell` command on the desk's server, and gives its JSON. `signal` is Ctrl+C. */
export async function sidecell(
  { server }: Desk,
  args: string[],
  signal: AbortSignal
): Promise<unknown> {
  const [name, ...rest] = args;
  const command = new Command(server, [
    name,
    '--json',
    '--server',
    server.url,
    ...rest
  ]);
  const stop = (): boolean => command.process.kill('SIGINT');
  signal.addEventListener('abort', stop);
  await command.ended;
  signal.removeEventListener('abort', stop);
  if (!command.stdout && !signal.aborted) {
    throw new Error(command.stderr);
  }
  return JSON.parse(command.stdout || 'null');
}
