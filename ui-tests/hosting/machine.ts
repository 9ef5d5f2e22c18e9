import { ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { expect } from '@playwright/test';

/** What scripts/hosting-environments.mjs makes. */
export const CACHE = resolve(__dirname, '../../.cache/hosting');

const GRACE_MS = 20_000;

export function program(environment: string, name: string): string {
  return join(CACHE, environment, 'bin', name);
}

interface Daemon {
  command: string[];
  /** Its working and home folder. */
  home: string;
  /** Answers once it has started. */
  url: string;
  env?: Record<string, string>;
}

/** A test's folders and processes, all of which end with it. */
export class Machine {
  log = '';
  private readonly top = fs.realpathSync(
    fs.mkdtempSync(join(tmpdir(), 'sidecell-hosting-'))
  );
  private readonly processes: ChildProcess[] = [];

  folder(path: string): string {
    fs.mkdirSync(join(this.top, path), { recursive: true });
    return join(this.top, path);
  }

  async start({ command, home, url, env }: Daemon): Promise<void> {
    const [file, ...args] = command;
    const child = spawn(file, args, {
      cwd: home,
      env: {
        HOME: home,
        PATH: [dirname(file), process.env.PATH].join(delimiter),
        MPLCONFIGDIR: join(CACHE, 'matplotlib'),
        ...env
      }
    });
    this.processes.push(child);
    child.stdout.on('data', data => (this.log += data));
    child.stderr.on('data', data => (this.log += data));
    const answers = () =>
      fetch(url).then(
        ({ ok }) => ok,
        () => false
      );
    await expect
      .poll(() => hasEnded(child) || answers(), { timeout: 240_000 })
      .toBe(true);
    expect(hasEnded(child), `${file} has ended:\n${this.log}`).toBe(false);
  }

  /** Ends the processes, the latest first. */
  async stopAll(): Promise<void> {
    for (const child of this.processes.splice(0).reverse()) {
      if (!hasEnded(child)) {
        // A Jupyter server that is stopped while it starts a kernel can hang.
        const force = setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
        child.kill();
        await once(child, 'exit');
        clearTimeout(force);
      }
    }
  }

  async dispose(): Promise<void> {
    await this.stopAll();
    fs.rmSync(this.top, { recursive: true, force: true, maxRetries: 5 });
  }
}

function hasEnded({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode !== null || signalCode !== null;
}

/** An origin on loopback at which nothing listens yet. */
export async function freeOrigin(): Promise<URL> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return new URL(`http://127.0.0.1:${port}`);
}
