import { posix } from 'node:path';
import {
  ContentsManager,
  KernelSpec,
  KernelSpecAPI,
  ServerConnection
} from '@jupyterlab/services';
import { WebSocket } from 'ws';
import { z } from 'zod';
import { Settings } from '../../agent/settings';
import { messageOf } from '../../base/errors';
import { Companion, CompanionError } from '../../server/companion';
import { UsageError } from '../exit';
import { pathFrom } from './paths';
import type { PrivateServer } from './private-server';
import { settingsIn, settingsOn, storedSettings } from './settings';

const greeting = z.object({
  url: z.string(),
  token: z.string(),
  settings: storedSettings
});

/** What a browser's address has after the server's own. */
const PAGE =
  /\/(lab|tree|doc|notebooks)(\/(tree|workspaces)\/.*|\/[^/]+\.ipynb|\/)?$/;

/** A Jupyter server that has the companion. */
export class Server {
  readonly contents: ContentsManager;

  private constructor(
    readonly companion: Companion,
    readonly root: string,
    readonly specs: KernelSpec.ISpecModels,
    /** The user's settings for Sidecell in this server's JupyterLab. */
    readonly settings: () => Promise<Settings>,
    /** Aborts when the server is known to be gone. */
    readonly lost: AbortSignal
  ) {
    this.contents = new ContentsManager({ serverSettings: companion.settings });
  }

  static async ofOwn(own: PrivateServer): Promise<Server> {
    const { url, token, settings } = greeting.parse(
      JSON.parse(await own.greeting)
    );
    const companion = companionAt(url, token);
    return Server.reach(
      companion,
      () => Promise.resolve(settingsIn(settings)),
      own.lost
    );
  }

  static async at(address: string): Promise<Server> {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw new UsageError(
        '--server needs a URL that starts with http:// or https://.'
      );
    }
    const base = url.origin + url.pathname.replace(PAGE, '');
    const companion = companionAt(base, tokenFor(url));
    const never = new AbortController().signal;
    return Server.reach(
      companion,
      () => settingsOn(companion.settings),
      never
    ).catch((error: unknown) => {
      throw new Error(whyUnreachable(base, error), { cause: error });
    });
  }

  /** The server whose companion has started this process, with the credentials and settings of a page. */
  static ofCompanion(
    url: string,
    headers: Record<string, string>,
    settings: Settings
  ): Promise<Server> {
    const never = new AbortController().signal;
    return Server.reach(
      companionAt(url, '', headers),
      () => Promise.resolve(settings),
      never
    );
  }

  private static async reach(
    companion: Companion,
    settings: () => Promise<Settings>,
    lost: AbortSignal
  ): Promise<Server> {
    const root = await companion.json(z.string(), 'server-root');
    const specs = await KernelSpecAPI.getSpecs(companion.settings);
    return new Server(companion, root, specs, settings, lost);
  }

  /** The path from the server's root. A name that leads to nothing below that folder is taken to start there. */
  pathOf(file: string): string {
    if (!file.endsWith('.ipynb')) {
      throw new UsageError(
        `${file} is not a notebook: its name must end in .ipynb.`
      );
    }
    const path = pathFrom(this.root, file) ?? posix.normalize(file);
    if (/^(\/|\.\.\/|\w:)/.test(path)) {
      throw new UsageError(
        `${file} is outside the server's folder, ${this.root}.`
      );
    }
    return path;
  }
}

/** A hub sets its variable unasked, so that token goes only to the user's own server there. */
function tokenFor({ pathname, searchParams }: URL): string {
  const {
    JUPYTER_TOKEN,
    JUPYTERHUB_API_TOKEN,
    JUPYTERHUB_SERVICE_PREFIX: own
  } = process.env;
  const isOwn = own !== undefined && `${pathname}/`.startsWith(own);
  const ofHub = isOwn ? JUPYTERHUB_API_TOKEN : undefined;
  return searchParams.get('token') ?? JUPYTER_TOKEN ?? ofHub ?? '';
}

function companionAt(
  baseUrl: string,
  token: string,
  credentials: Record<string, string> = {}
): Companion {
  // A hub takes no token in a URL, and a proxy would log it.
  class Authorized extends WebSocket {
    constructor(url: string, protocols?: string[]) {
      const headers = token ? { Authorization: `token ${token}` } : credentials;
      super(url, protocols, { headers, maxPayload: 0 });
    }
  }
  return new Companion(
    ServerConnection.makeSettings({
      baseUrl,
      wsUrl: baseUrl.replace(/^http/, 'ws'),
      token,
      appendToken: false,
      fetch(input, init) {
        const request = new Request(input, init);
        Object.entries(credentials).forEach(it => request.headers.set(...it));
        return fetch(request);
      },
      WebSocket: Authorized as unknown as typeof globalThis.WebSocket
    })
  );
}

function whyUnreachable(url: string, error: unknown): string {
  const status = error instanceof CompanionError ? error.status : undefined;
  if (status === 404) {
    return `There is no Jupyter server with Sidecell's server extension at ${url}.`;
  }
  return status === 401 || status === 403
    ? `The server at ${url} refused the request (${messageOf(error)}). Give its token in JUPYTER_TOKEN, or in the URL as ?token=.`
    : `The server at ${url} could not be reached: ${messageOf(error)}`;
}
