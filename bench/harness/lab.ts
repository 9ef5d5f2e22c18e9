import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Browser, Page } from '@playwright/test';
import { JupyterServer } from '../../ui-tests/harness/server';
import { MOCK_MODEL } from '../../ui-tests/mock';
import { Assistant, Contender, peer, peerVersion } from './contenders';
import { DistantEndpoint } from './distant';
import { TimedModel } from './model';
import { PATIENCE, Visit } from './visit';

const SETTINGS = {
  '@jupyterlab/apputils-extension/notification': { fetchNews: 'false' },
  // JupyterLab's default draws every cell, which at 5,000 keeps the page busy for minutes.
  '@jupyterlab/notebook-extension/tracker': { windowingMode: 'full' }
};

/** One JupyterLab, kernel environment and browser, into which each contender is put alone. */
export class Lab {
  private constructor(
    readonly server: JupyterServer,
    readonly model: TimedModel,
    readonly distant: DistantEndpoint,
    private readonly browser: Browser,
    private readonly extensions: string
  ) {}

  static async start(browser: Browser): Promise<Lab> {
    const model = await TimedModel.start();
    const distant = await DistantEndpoint.before(model.url);
    const extensions = mkdtempSync(join(tmpdir(), 'sidecell-bench-'));
    const server = await JupyterServer.start({
      env: {
        SIDECELL_BASE_URL: model.url,
        SIDECELL_MODEL: MOCK_MODEL,
        CURL_CA_BUNDLE: distant.certificate
      },
      config: {
        LabServerApp: { labextensions_path: [extensions] },
        // By default the server drops output that comes as fast as 5 MB at once.
        ZMQChannelsWebsocketConnection: { iopub_data_rate_limit: 0 }
      }
    });
    return new Lab(server, model, distant, browser, extensions);
  }

  async stop(): Promise<void> {
    await this.server.stop();
    this.model.close();
    this.distant.close();
    rmSync(this.extensions, { recursive: true });
  }

  /** Gives `work` a blank tab with an empty cache, and a server without files, kernels or tasks. */
  async withTab<T>(
    contender: Contender,
    work: (page: Page) => Promise<T>
  ): Promise<T> {
    const { browser, model, server } = this;
    this.install(contender);
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 }
    });
    context.setDefaultTimeout(PATIENCE);
    try {
      return await work(await context.newPage());
    } finally {
      await context.close();
      await server.reset();
      model.reset();
    }
  }

  /** The same, with JupyterLab loaded. */
  visit<T>(
    assistant: Assistant,
    work: (visit: Visit) => Promise<T>
  ): Promise<T> {
    return this.withTab(assistant, async page => {
      const visit = new Visit(page, assistant, this);
      await visit.load();
      return work(visit);
    });
  }

  /** Undefined if the peer is not installed or fails, which must not cost Sidecell its figure. */
  async visitPeer<T>(
    work: (visit: Visit) => Promise<T>
  ): Promise<T | undefined> {
    try {
      return peerVersion() ? await this.visit(peer, work) : undefined;
    } catch (error) {
      console.error('The peer could not be measured:', String(error));
      return undefined;
    }
  }

  private install(contender: Contender): void {
    const { extensions, model, server } = this;
    rmSync(extensions, { recursive: true });
    mkdirSync(extensions);
    for (const [name, folder] of Object.entries(contender.extensions())) {
      symlinkSync(folder, join(extensions, name), 'junction');
    }
    const settings = { ...SETTINGS, ...contender.settings(model.url) };
    for (const [plugin, values] of Object.entries(settings)) {
      const file = `lab/user-settings/${plugin}.jupyterlab-settings`;
      server.write(join(server.configDir, file), values);
    }
    server.write(join(server.configDir, 'labconfig/page_config.json'), {
      buildCheck: false,
      disabledExtensions: { '@jupyterlab/apputils-extension:splash': true }
    });
  }
}
