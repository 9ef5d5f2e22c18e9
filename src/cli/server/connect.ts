import { join } from 'node:path';
import { rootFor } from './paths';
import { PrivateServer } from './private-server';
import type { Server } from './server';

/**
 * Does some work on the server at the URL `server`, or else on a private one that serves `files`.
 * The work is given the server as a promise, so that its code can load while the server starts.
 */
export async function withServer<T>(
  { server: url }: { server?: string },
  files: readonly string[],
  work: (server: Promise<Server>) => Promise<T>
): Promise<T> {
  if (url !== undefined) {
    return work(import('./server').then(({ Server }) => Server.at(url)));
  }
  const own = startOwnServer(files);
  try {
    return await work(own.server);
  } finally {
    await own.stop();
  }
}

export interface OwnServer {
  server: Promise<Server>;
  stop(): Promise<void>;
}

/** Starts a private server that serves `files`. */
export function startOwnServer(files: readonly string[]): OwnServer {
  const [, bundle = '', python = ''] = process.argv;
  const script = join(bundle, '../../serve.py');
  const own = new PrivateServer([python, script, rootFor(files)]);
  return {
    server: import('./server').then(({ Server }) => Server.ofOwn(own)),
    stop: () => own.stop()
  };
}
