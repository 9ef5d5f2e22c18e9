import { messageOf } from '../base/errors';
import { Observable } from '../base/observable';
import { OpenChannel } from './frames';
import { ConfigFile, Listing } from './listing';
import { Server } from './server';

interface Options {
  list: (notebook: string) => Promise<Listing>;
  openChannel: OpenChannel;
}

/** The MCP files and servers that apply to the notebooks of one folder. */
export interface Setup {
  files: ConfigFile[];
  servers: Server[];
  /** Why the files could not be read this time. The other fields then keep their last values. */
  failure?: string;
}

/**
 * The page's servers. A server that several folders share runs once, while any of them
 * lists it.
 */
export class Servers extends Observable {
  private readonly setups = new Map<string, Setup & { notebook: string }>();
  private readonly known = new Map<string, Server>();
  private readonly signatures = new Map<string, string>();
  private reading: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: Options) {
    super();
  }

  /** Undefined until `refresh` has read the notebook's files. */
  setupOf(notebook: string): Setup | undefined {
    return this.setups.get(folderOf(notebook));
  }

  /** Reads the MCP files again, for these notebooks and for every running server. */
  refresh(...notebooks: string[]): Promise<void> {
    // One at a time, so that an old answer never replaces a newer one.
    const next = this.reading.then(async () => {
      const inUse = [...this.setups.values()]
        .filter(({ servers }) => servers.some(it => it.state !== 'stopped'))
        .map(({ notebook }) => notebook);
      const paths = new Map(
        [...inUse, ...notebooks].map(p => [folderOf(p), p])
      );
      await Promise.all([...paths.values()].map(path => this.read(path)));
      this.endUnwanted();
    });
    this.reading = next;
    return next;
  }

  /** Starts the notebook's enabled servers, except those that are running or have failed. */
  start(notebook: string): Server[] {
    const wanted = this.enabled(notebook);
    wanted.filter(it => it.state === 'stopped').forEach(it => it.start());
    return wanted;
  }

  enabled(notebook: string): Server[] {
    return this.setupOf(notebook)?.servers.filter(it => it.entry.enabled) ?? [];
  }

  private async read(notebook: string): Promise<void> {
    const folder = folderOf(notebook);
    const last = this.setups.get(folder) ?? { files: [], servers: [] };
    const answer = await this.options.list(notebook).catch(messageOf);
    const signature = JSON.stringify(answer);
    if (signature !== this.signatures.get(folder)) {
      const setup =
        typeof answer === 'string'
          ? { ...last, failure: answer }
          : { files: answer.files, servers: this.serversOf(answer, notebook) };
      this.signatures.set(folder, signature);
      this.setups.set(folder, { ...setup, notebook });
      this.notify();
    }
  }

  private serversOf({ servers }: Listing, notebook: string): Server[] {
    return servers.map(entry => {
      const key = entry.id + entry.revision;
      const server =
        this.known.get(key) ??
        new Server(entry, notebook, this.options.openChannel, () =>
          this.notify()
        );
      this.known.set(key, Object.assign(server, { entry, notebook }));
      return server;
    });
  }

  private endUnwanted(): void {
    const listed = [...this.setups.values()].flatMap(setup => setup.servers);
    for (const [key, server] of this.known) {
      const isListed = listed.includes(server);
      if (server.state !== 'stopped' && !(isListed && server.entry.enabled)) {
        server.stop();
      }
      if (!isListed) {
        this.known.delete(key);
      }
    }
  }
}

function folderOf(notebook: string): string {
  return notebook.slice(0, notebook.lastIndexOf('/') + 1);
}
