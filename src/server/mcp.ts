import type { Contents } from '@jupyterlab/services';
import { Incoming, Channel } from '../mcp/frames';
import {
  ConfigFile,
  Listing,
  listing,
  Rule,
  ServerEntry
} from '../mcp/listing';
import { Servers } from '../mcp/servers';
import { Toolbox } from '../mcp/toolbox';
import { Translation } from '../base/translation';
import { channelOn } from './channel';
import { Companion } from './companion';

const TIMEOUT_MS = 15_000;

export type Choice = { enabled: boolean } | { tool: string; rule: Rule };

/** The page's MCP servers, by way of the companion. */
export class Mcp {
  readonly servers = new Servers({
    list: notebook => this.list(notebook),
    openChannel: (...args) => this.openChannel(...args)
  });
  readonly toolbox = new Toolbox(this.servers);

  constructor(
    private readonly companion: Companion,
    private readonly contents: Contents.IManager,
    private readonly trans: Translation
  ) {}

  /** Accepts or declines a project's file as it was shown. */
  decide(notebook: string, file: ConfigFile, accepted: boolean): Promise<void> {
    const { source, revision } = file;
    const body = { path: source.path, revision, accepted };
    return this.store('acceptance', notebook, body);
  }

  choose(notebook: string, entry: ServerEntry, choice: Choice): Promise<void> {
    const body = { ...this.address(notebook, entry), ...choice };
    return this.store('choices', notebook, body);
  }

  addPlaywright(notebook: string): Promise<void> {
    return this.store('playwright', notebook, {});
  }

  private async store(
    route: string,
    notebook: string,
    body: object
  ): Promise<void> {
    try {
      await this.companion.request(`mcp/${route}`, { method: 'PUT', body });
    } finally {
      await this.servers.refresh(notebook);
    }
  }

  private list(notebook: string): Promise<Listing> {
    // Watching files must not keep an idle server from being shut down.
    return this.companion.json(listing, 'mcp/servers?no_track_activity=1', {
      method: 'POST',
      body: { notebook: this.contents.localPath(notebook) },
      signal: AbortSignal.timeout(TIMEOUT_MS)
    });
  }

  private openChannel(
    notebook: string,
    entry: ServerEntry,
    receive: (frame: Incoming) => void
  ): Channel {
    const address = this.address(notebook, entry);
    const socket = this.companion.socket('mcp/socket', address);
    return channelOn(socket, receive, this.trans);
  }

  private address(
    notebook: string,
    { name, revision }: ServerEntry
  ): Record<string, string> {
    const path = this.contents.localPath(notebook);
    return { notebook: path, server: name, revision };
  }
}
