import { ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { BIN, CHECKOUT, INSTALLED, JupyterServer, PYTHON } from './server';

/** Gives the command a terminal, and passes its exit status on. */
const IN_TERMINAL =
  'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';

interface Options {
  /** From the server root. */
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** In a terminal, all output is in `stdout`. */
  terminal?: boolean;
}

/** How the user of a test's server starts the command. */
export function commandLine(
  user: Pick<JupyterServer, 'root' | 'env'>,
  args: string[],
  { cwd = '', env, terminal }: Options = {}
) {
  const [command, ...rest] = [
    ...(terminal ? [PYTHON, '-c', IN_TERMINAL] : []),
    ...(INSTALLED
      ? [join(BIN, 'sidecell')]
      : [PYTHON, '-m', 'jupyterlab_sidecell.cli']),
    ...args
  ];
  const all = {
    ...user.env,
    ...(!INSTALLED && { PYTHONPATH: CHECKOUT }),
    ...env
  };
  return {
    command,
    args: rest,
    cwd: join(user.root, cwd),
    env: all as Record<string, string>
  };
}

/** The `sidecell` command, run by the user of a test's server: with their folders, settings and model. */
export class Command {
  stdout = '';
  stderr = '';
  readonly process: ChildProcess;
  /** The exit status, or the signal that ended it. */
  readonly ended: Promise<number | string>;

  constructor(
    user: Pick<JupyterServer, 'root' | 'env'>,
    args: string[],
    options: Options = {}
  ) {
    const { command, args: rest, ...place } = commandLine(user, args, options);
    this.process = spawn(command, rest, place);
    this.process.stdout?.on('data', text => (this.stdout += text));
    this.process.stderr?.on('data', text => (this.stderr += text));
    this.ended = once(this.process, 'close').then(
      ([status, signal]) => status ?? signal
    );
  }
}

/** Runs the command to its end. */
export async function runCommand(
  ...args: ConstructorParameters<typeof Command>
) {
  const command = new Command(...args);
  const status = await command.ended;
  return { status, stdout: command.stdout, stderr: command.stderr };
}
