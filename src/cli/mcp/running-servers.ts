import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import { CompanionError } from '../../server/companion';
import { below, located } from '../server/paths';
import { Server } from '../server/server';

const PRINT_FOLDER =
  'import json, jupyter_core.paths as p; print(json.dumps(p.jupyter_runtime_dir()))';

const record = z.object({
  url: z.url({ protocol: /^https?$/ }),
  token: z.string(),
  root_dir: z.string(),
  pid: z.number()
});
type Record = z.infer<typeof record>;

/** The user's Jupyter servers. They are looked for at each call, since they come and go. */
export class RunningServers {
  private folder: Promise<string> | undefined;
  private readonly reached = new Map<string, Server>();

  /** With a `url`, only that server is used. */
  constructor(private readonly url: string | undefined) {}

  /** Those whose root holds the working folder or lies in it, the innermost first. */
  async nearby(): Promise<Server[]> {
    const records = await this.records();
    if (this.url !== undefined) {
      const own = records.find(it => isSameServer(it.url, this.url ?? ''));
      return [await this.reach(withToken(this.url, own?.token))];
    }
    const working = located('.');
    const reaching = records
      .filter(({ root_dir }) => isNested(located(join(root_dir, '.')), working))
      .map(({ url, token }) => this.reach(withToken(url, token)).catch(skip));
    return (await Promise.all(reaching))
      .filter(server => server !== undefined)
      .sort((a, b) => b.root.length - a.root.length);
  }

  private async reach(url: string): Promise<Server> {
    const server = this.reached.get(url) ?? (await Server.at(url));
    this.reached.set(url, server);
    return server;
  }

  private async records(): Promise<Record[]> {
    const folder = await (this.folder ??= runtimeFolder());
    const names = await readdir(folder).catch(() => []);
    const reading = names
      .filter(name => /^jpserver-.*\.json$/.test(name))
      .map(async name => {
        const text = await readFile(join(folder, name), 'utf8');
        const found = record.parse(JSON.parse(text));
        // A server that was killed leaves its file behind.
        process.kill(found.pid, 0);
        return found;
      });
    return (await Promise.allSettled(reading)).flatMap(it =>
      it.status === 'fulfilled' ? it.value : []
    );
  }
}

async function runtimeFolder(): Promise<string> {
  const [, bundle = '', python = ''] = process.argv;
  // Python would import from the working folder.
  const { stdout } = await promisify(execFile)(python, ['-c', PRINT_FOLDER], {
    cwd: dirname(bundle)
  });
  return z.string().parse(JSON.parse(stdout));
}

function isNested(first: string, second: string): boolean {
  return (below(first, second) ?? below(second, first)) !== undefined;
}

function isSameServer(own: string, given: string): boolean {
  const plain = (url: string): string =>
    `${url.replace('//localhost:', '//127.0.0.1:')}/`;
  return plain(given).startsWith(plain(own.replace(/\/$/, '')));
}

function withToken(url: string, token: string | undefined): string {
  return token && !url.includes('?') ? `${url}?token=${token}` : url;
}

/** One that is gone, or lacks Sidecell, is passed over. One that refuses must not be worked around. */
function skip(error: Error): undefined {
  if (error.cause instanceof CompanionError && error.cause.status !== 404) {
    throw error;
  }
  return undefined;
}
