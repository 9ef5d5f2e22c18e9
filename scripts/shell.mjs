import { spawn, spawnSync } from 'node:child_process';
import { delimiter, join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '..');
export const venv = join(root, '.venv');
export const windows = process.platform === 'win32';

const PATH = [
  join(venv, windows ? 'Scripts' : 'bin'),
  join(root, 'node_modules', '.bin'),
  process.env.PATH
].join(delimiter);

function call(how, command, args, options = {}) {
  // On Windows, npm and its tools are .cmd files, which only a shell starts.
  const quoted = windows ? args.map(arg => `"${arg}"`) : args;
  return how(command, quoted, {
    cwd: root,
    shell: windows,
    stdio: 'inherit',
    ...options,
    env: { ...process.env, PATH, ...options.env }
  });
}

/** Runs a command with the project's own tools first on the path. */
export function attempt(command, args, options) {
  return call(spawnSync, command, args, options);
}

/** Starts such a command, and does not wait for it. */
export function launch(command, args, options) {
  return call(spawn, command, args, options);
}

/** Runs a command, and ends this process if it fails. */
export function run(command, args, options) {
  const { status, error } = attempt(command, args, options);
  if (error) {
    console.error(`Could not run ${command}: ${error.message}`);
  }
  if (status !== 0) {
    process.exit(status ?? 1);
  }
}
