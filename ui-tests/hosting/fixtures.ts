import { writeFileSync } from 'node:fs';
import { test as base, expect, Page } from '@playwright/test';
import { Sidecell } from '../harness/sidecell';
import { MOCK_MODEL, MockModel } from '../mock';
import { JupyterOptions, Site, startJupyter } from './hosts';
import { Machine } from './machine';

export { expect };

export const NOTEBOOK = 'notebook.ipynb';

export const UNATTENDED = {
  autoApprove: ['read', 'edit', 'execute', 'external', 'mcp', 'delegate']
};

interface Fixtures {
  machine: Machine;
  model: MockModel;
  /** Starts a server whose ready profile is `model`. */
  jupyter: (environment: string, options?: JupyterOptions) => Promise<Site>;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  machine: async ({}, use, info) => {
    const machine = new Machine();
    await use(machine);
    await machine.dispose();
    writeFileSync(info.outputPath('servers.log'), machine.log);
  },

  // eslint-disable-next-line no-empty-pattern -- As above.
  model: async ({}, use, info) => {
    const model = await MockModel.start();
    await use(model);
    await model.close();
    const sent = model.requests.at(-1)?.text ?? '';
    writeFileSync(info.outputPath('last-request.txt'), sent);
    expect(model.violations, 'requests that the model refused').toEqual([]);
  },

  jupyter: ({ machine, model }, use) =>
    use((environment, options) =>
      startJupyter(machine, environment, {
        env: { SIDECELL_BASE_URL: model.url, SIDECELL_MODEL: MOCK_MODEL },
        ...options
      })
    ),

  context: async ({ context }, use) => {
    const errors: string[] = [];
    context.on('weberror', webError => {
      const { stack = '' } = webError.error();
      if (stack.includes('/jupyterlab-sidecell/')) {
        errors.push(stack);
      }
    });
    await use(context);
    expect(errors, 'uncaught errors in Sidecell').toEqual([]);
  }
});

/** Loads a notebook's page, and waits for its kernel. */
export async function visit(
  page: Page,
  site: Site,
  path = NOTEBOOK
): Promise<Sidecell> {
  // jupyter-collaboration asks this after five seconds.
  const patience = page.getByRole('button', { name: 'Continue waiting' });
  await page.addLocatorHandler(patience, button => button.click());
  // A restored layout would show the notebook early, and the URL would later take the focus back to it.
  const query = site.token ? `reset&token=${site.token}` : 'reset';
  await page.goto(`${site.pageOf(path)}?${query}`);
  await page.locator('.jp-NotebookPanel:visible').waitFor({ timeout: 240_000 });
  await page.waitForFunction(() => 'jupyterapp' in window);
  // Galata's helper finds the application only when asked for it.
  await page.evaluate(() => window.galata.app.restored);
  const sidecell = new Sidecell(page, site);
  const panel = await sidecell.notebook(path);
  await panel.evaluate(async ({ sessionContext }) => {
    await sessionContext.ready;
    await sessionContext.session?.kernel?.info;
  });
  return sidecell;
}
