import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, Page } from '@playwright/test';
import { saved } from './nbformat';
import { JupyterServer } from './server';
import { Sidecell } from './sidecell';

/** Notes each start in a file, and prints its score only once the test lets it. */
export const TRAIN = `import os, time
with open("starts.txt", "a") as starts:
    starts.write("x")
print("epoch 1", flush=True)
while not os.path.exists("go"):
    time.sleep(0.05)
print("epoch 2")
score = 0.93
score`;

/** A cell that runs for as long as a test wants. */
export class Training {
  constructor(private readonly server: JupyterServer) {}

  get starts(): number {
    const ran = existsSync(join(this.server.root, 'starts.txt'));
    return ran ? this.server.read('starts.txt').length : 0;
  }

  /** Whether the server has put its record of the run on disk. */
  get isStored(): boolean {
    const folder = join(this.server.dataDir, 'sidecell/runs');
    return (
      existsSync(folder) &&
      readdirSync(folder).some(name => name.endsWith('.json'))
    );
  }

  /** Resolves once the cell has begun, the server keeps its output and the file has it. */
  async underWay(): Promise<void> {
    await expect.poll(() => this.kept()).toContain('epoch 1\\n');
    await expect.poll(() => this.onDisk()).toContain('starts.txt');
  }

  async finish(): Promise<void> {
    this.server.write('go', '');
  }

  /** The server's record of the agent's latest run. */
  async kept(): Promise<string> {
    const route = 'sidecell/runs?notebook=notebook.ipynb';
    return (await this.server.fetch(route)).text();
  }

  /** Jupyter writes a notebook in place, so it can be found half written. */
  onDisk(): string {
    try {
      return JSON.stringify(saved(this.server).cells);
    } catch {
      return '';
    }
  }
}

/** Opens the notebook in one more tab, which has none of the first one's memory. */
export async function anotherPage(page: Page, server: JupyterServer) {
  const other = await page.context().newPage();
  await other.goto(
    `${server.url}/lab/workspaces/w${Date.now()}?token=${server.token}`
  );
  await other.waitForFunction(() => 'jupyterapp' in window, null, {
    timeout: 120_000
  });
  await other.evaluate(() => window.galata.app.restored);
  const sidecell = new Sidecell(other as never, server);
  await sidecell.open('notebook.ipynb', { kernel: false });
  return { page: other, sidecell };
}

/** Types over a cell, as the user does. */
export async function editByHand(
  sidecell: Sidecell,
  index: number,
  source: string
): Promise<void> {
  await (
    await sidecell.notebook()
  ).evaluate(
    ({ context }, [index, source]) =>
      context.model.sharedModel.getCell(index).setSource(source),
    [index, source] as const
  );
}
