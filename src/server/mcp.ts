import type { Contents } from '@jupyterlab/services';
import { z } from 'zod';
import { Incoming, Channel } from '../mcp/frames';
import {
  ConfigFile,
  Listing,
  listing,
  Rule,
  ServerEntry
} from '../mcp/listing';
import { Server } from '../mcp/server';
import { Servers } from '../mcp/servers';
import { Toolbox } from '../mcp/toolbox';
import { Translation } from '../base/translation';
import { channelOn } from './channel';
import { Companion } from './companion';
import { beginAttempt } from './mcp-sign-in';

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

  /** `visit` takes the user to the page where they sign in. */
  async signIn(
    notebook: string,
    server: Server,
    visit: (url: URL) => void,
    signal: AbortSignal
  ): Promise<void> {
    const { companion, trans } = this;
    if (!isSecureContext) {
      throw new Error(
        trans.__('To sign in, open JupyterLab over HTTPS or at localhost.')
      );
    }
    const { signIn } = await import('../mcp/sign-in');
    const address = this.address(notebook, server.entry);
    const attempt = await beginAttempt(companion, address, signal);
    await signIn(attempt, server.challenge ?? '', visit, trans);
    await this.servers.refresh(notebook);
    server.start();
  }

  async signOut(notebook: string, server: Server): Promise<void> {
    await this.store(
      'sign-out',
      notebook,
      this.address(notebook, server.entry)
    );
    if (server.entry.enabled) {
      server.start();
    }
  }

  /** The path of the `sidecell` command on the Jupyter server. */
  program(): Promise<string> {
    return this.companion.json(z.string(), 'mcp/program');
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
