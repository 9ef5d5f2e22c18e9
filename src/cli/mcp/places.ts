import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { Refusal } from '../../base/errors';
import { OwnServer, startOwnServer } from '../server/connect';
import { below, located, pathFrom } from '../server/paths';
import { Server } from '../server/server';
import { RunningServers } from './running-servers';

/** A notebook, and the servers through which it can be reached. The first is the nearest. */
export interface Place {
  /** Absolute, unless it is on another machine. */
  file: string;
  servers: [Server, ...Server[]];
}

/** Finds the notebooks that an agent names. */
export class Places {
  private readonly running: RunningServers;
  private readonly named = new Set<string>();
  private readonly own: OwnServer[] = [];

  constructor(private readonly url: string | undefined) {
    this.running = new RunningServers(url);
  }

  /** A path from the working folder, or from a server's root, as results write it. */
  async of(given: string): Promise<Place> {
    if (!given.endsWith('.ipynb')) {
      throw new Refusal(
        `${given} is not a notebook: its name must end in .ipynb.`
      );
    }
    const servers = await this.running.nearby();
    const folders = ['.', ...servers.map(({ root }) => root)];
    const found = folders
      .map(folder => resolve(folder, given))
      .find(file => existsSync(file));
    return this.at(found ?? given, servers);
  }

  /** For a notebook that need not exist. */
  async ofNew(given: string): Promise<Place> {
    return this.at(given, await this.running.nearby());
  }

  /** The notebook of a call that names none. It is never a guess between several. */
  async implied(): Promise<Place> {
    const servers = await this.running.nearby();
    const open = await Promise.all(servers.map(openFiles));
    // A notebook on another machine cannot be looked for.
    const used = [...this.named].filter(it => this.url ?? existsSync(it));
    const [only, ...others] = new Set([...used, ...open.flat()]);
    if (only && others.length === 0) {
      return this.at(only, servers);
    }
    throw new Refusal(
      `Give the path of a notebook as "notebook". Open in JupyterLab: ${open.flat().join(', ') || 'none'}.`
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.own.map(own => own.stop()));
  }

  private async at(given: string, nearby: Server[]): Promise<Place> {
    const [first, ...rest] = nearby.filter(
      ({ root }) => this.url ?? pathFrom(root, given)
    );
    if (first) {
      return this.note(join(first.root, first.pathOf(given)), [first, ...rest]);
    }
    const file = located(given);
    return this.note(file, [await this.ownServer(file)]);
  }

  private note(file: string, servers: Place['servers']): Place {
    this.named.add(file);
    return { file, servers };
  }

  /** A private server, for a notebook that no running one serves. */
  private async ownServer(file: string): Promise<Server> {
    if (!below(located('.'), file)) {
      throw new Refusal(
        `${file} is outside the working folder, and outside that of its Jupyter server.`
      );
    }
    for (const own of this.own) {
      const server = await own.server.catch(() => undefined);
      if (server && !server.lost.aborted && below(server.root, file)) {
        return server;
      }
    }
    const own = startOwnServer([file]);
    this.own.push(own);
    return own.server;
  }
}

async function openFiles({ companion, root }: Server): Promise<string[]> {
  const paths = await companion.json(z.array(z.string()), 'mcp/calls');
  return paths.map(path => join(root, path));
}
