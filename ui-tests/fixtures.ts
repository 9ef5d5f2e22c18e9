import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test as galata } from '@jupyterlab/galata';
import { JupyterServer, ServerSetup } from './harness/server';
import { Sidecell } from './harness/sidecell';
import { MOCK_MODEL, MockModel } from './mock';

export { expect };

/** A value of `autoApprove` with which nothing waits for the user. */
export const EVERYTHING = [
  'read',
  'edit',
  'execute',
  'external',
  'mcp',
  'delegate'
];

/** A value of `setup` for a server with no model profile. */
export const NO_PROFILE: ServerSetup = {
  env: { SIDECELL_BASE_URL: undefined, SIDECELL_MODEL: undefined }
};

const RICH_OUTPUTS = [
  '@jupyter-widgets/jupyterlab-manager',
  'jupyterlab-plotly'
];

interface Options {
  /** How the server differs from the usual one. Each other set-up costs a server start. */
  setup: ServerSetup;
  /** Sidecell's settings when the page loads. */
  settings: Record<string, unknown>;
  /** Loads the extensions for ipywidgets and Plotly, which slow every page load. */
  richOutputs: boolean;
}

interface Fixtures {
  /** Empty when a test starts: no files, kernels, settings or tasks. */
  server: JupyterServer;
  /** The model of the server's ready profile. A request that it refuses fails the test. */
  model: MockModel;
  sidecell: Sidecell;
}

interface WorkerFixtures {
  mock: MockModel;
  serverFor: (setup: ServerSetup) => Promise<JupyterServer>;
}

export const test = galata.extend<Options & Fixtures, WorkerFixtures>({
  setup: [{}, { option: true }],
  settings: [{}, { option: true }],
  richOutputs: [false, { option: true }],

  mock: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const mock = await MockModel.start();
      await use(mock);
      await mock.close();
    },
    { scope: 'worker' }
  ],

  serverFor: [
    async ({ mock }, use) => {
      const servers = new Map<string, JupyterServer>();
      const profile = {
        SIDECELL_BASE_URL: mock.url,
        SIDECELL_MODEL: MOCK_MODEL
      };
      await use(async setup => {
        const env = { ...profile, ...setup.env };
        const key = JSON.stringify([env, setup.config]);
        const server =
          servers.get(key) ?? (await JupyterServer.start({ ...setup, env }));
        servers.set(key, server);
        return server;
      });
      await Promise.all([...servers.values()].map(server => server.stop()));
    },
    { scope: 'worker', timeout: 120_000 }
  ],

  model: [
    async ({ mock }, use, info) => {
      mock.reset();
      await use(mock);
      // What the model was sent, for whoever wants to read it as the model does.
      const sent = mock.requests.at(-1)?.text ?? '';
      writeFileSync(info.outputPath('last-request.txt'), sent);
      expect(mock.violations, 'requests that the model refused').toEqual([]);
    },
    { auto: true }
  ],

  server: async ({ serverFor, setup, settings, richOutputs }, use, info) => {
    const server = await serverFor(setup);
    await server.reset();
    configure(server, settings, richOutputs);
    await use(server);
    if (info.status !== info.expectedStatus) {
      await info.attach('server log', { body: server.log });
    }
  },

  baseURL: ({ server }, use) => use(server.url),

  context: async ({ context, server }, use) => {
    const errors: string[] = [];
    context.on('weberror', webError => {
      const { stack = '' } = webError.error();
      if (stack.includes('/jupyterlab-sidecell/')) {
        errors.push(stack);
      }
    });
    // Logs in, by way of a cookie.
    await context.request.get(`${server.url}/api/status?token=${server.token}`);
    await use(context);
    expect(errors, 'uncaught errors in Sidecell').toEqual([]);
  },

  page: async ({ page, server }, use) => {
    // Galata's own wait, in `goto` and `reload`, gives up after 15 s, which a loaded machine can take.
    const waitForAppStarted = async () => {
      await page.waitForFunction(() => 'jupyterapp' in window, null, {
        timeout: 120_000
      });
      await page.evaluate(() => window.jupyterapp.started);
    };
    Object.assign(page, { waitForAppStarted });
    await page.goto(`${server.url}/lab`);
    await use(page);
  },

  sidecell: ({ page, server }, use) => use(new Sidecell(page, server)),

  // Each test has a clean server to itself, so Galata need not stand between it and the page.
  tmpPath: '',
  kernels: null,
  sessions: null,
  terminals: null,
  mockConfig: false,
  mockSettings: false,
  mockState: false,
  mockUser: false,
  autoGoto: false,
  // eslint-disable-next-line no-empty-pattern -- As above.
  waitForApplication: ({}, use) =>
    use(page => page.evaluate(() => window.jupyterapp.restored))
});

function configure(
  server: JupyterServer,
  sidecell: object,
  richOutputs: boolean
): void {
  const settings = {
    'jupyterlab-sidecell/plugin': sidecell,
    '@jupyterlab/apputils-extension/notification': { fetchNews: 'false' }
  };
  for (const [plugin, values] of Object.entries(settings)) {
    const file = `lab/user-settings/${plugin}.jupyterlab-settings`;
    server.write(join(server.configDir, file), values);
  }
  const disabled = [
    '@jupyterlab/apputils-extension:splash',
    ...(richOutputs ? [] : RICH_OUTPUTS)
  ];
  server.write(join(server.configDir, 'labconfig/page_config.json'), {
    buildCheck: false,
    disabledExtensions: Object.fromEntries(disabled.map(name => [name, true]))
  });
}
