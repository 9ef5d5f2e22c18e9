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
  const [, bundle = '', python = ''] = process.argv;
  const script = join(bundle, '../../serve.py');
  const own =
    url === undefined
      ? new PrivateServer([python, script, rootFor(files)])
      : undefined;
  const server = import('./server').then(({ Server }) =>
    own ? Server.ofOwn(own) : Server.at(url ?? '')
  );
  try {
    return await work(server);
  } finally {
    await own?.stop();
  }
}
