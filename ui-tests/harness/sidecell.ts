import type { IDocumentManager } from '@jupyterlab/docmanager';
import type { IJupyterLabPageFixture } from '@jupyterlab/galata';
import type { ICell, IOutput } from '@jupyterlab/nbformat';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { expect, JSHandle, Locator } from '@playwright/test';
import { CellSpec, notebookOf } from './notebook';
import { JupyterServer } from './server';

const NOTEBOOK = 'notebook.ipynb';

export interface TurnResult {
  taskId: string;
  status: 'done' | 'stopped' | 'error';
  text: string;
}

type LiveCell = ICell & { id: string; source: string; outputs?: IOutput[] };

/** What tests do to Sidecell and its notebooks. Paths are from the server root. */
export class Sidecell {
  readonly panel: Locator;

  constructor(
    private readonly page: IJupyterLabPageFixture,
    private readonly server: JupyterServer
  ) {
    this.panel = page.locator('#sidecell-panel');
  }

  /** Writes a notebook and opens it. Unless `kernel` is false, its kernel is ready afterwards. */
  async openNotebook(
    cells: CellSpec[] = [],
    { path = NOTEBOOK, kernel = true } = {}
  ): Promise<void> {
    this.server.write(path, notebookOf(cells));
    await this.open(path, { kernel });
  }

  /** Opens a notebook that is on the server, or brings it to the front. */
  async open(path = NOTEBOOK, { kernel = true } = {}): Promise<void> {
    await this.page.evaluate(
      async ([path, kernel]) => {
        const panel: NotebookPanel = await window.jupyterapp.commands.execute(
          'docmanager:open',
          { path, kernelPreference: { shouldStart: kernel } }
        );
        panel.context.saveState.connect((_, state) => {
          panel.node.dataset.saveState = state;
        });
        await panel.revealed;
        if (kernel) {
          await panel.sessionContext.ready;
          await panel.sessionContext.session?.kernel?.info;
        }
      },
      [path, kernel] as const
    );
    await this.page.waitForFunction(
      panel => window.jupyterapp.shell.currentWidget === panel,
      await this.notebook(path)
    );
  }

  /** Sends a message, and resolves when its turn has ended. */
  ask(prompt: string, options: { mode?: string; path?: string } = {}) {
    return this.command<TurnResult>('sidecell:ask', { prompt, ...options });
  }

  /** Runs a JupyterLab command. A result that is a widget is dropped. */
  command<T = void>(id: string, args: object = {}): Promise<T> {
    return this.page.evaluate(
      async ([id, args]) => {
        const result = await window.jupyterapp.commands.execute(id, {
          ...args
        });
        return result?.node ? undefined : result;
      },
      [id, args] as const
    );
  }

  /** Changes Sidecell's settings in the running page. */
  async set(settings: Record<string, unknown>): Promise<void> {
    await this.page.evaluate(async settings => {
      const registry = await window.galata.getPlugin(
        '@jupyterlab/apputils-extension:settings'
      );
      const plugin = await registry!.load('jupyterlab-sidecell:plugin');
      await plugin.save(JSON.stringify({ ...plugin.user, ...settings }));
    }, settings);
  }

  /** An open notebook's widget, to `evaluate` on. */
  async notebook(path = NOTEBOOK): Promise<JSHandle<NotebookPanel>> {
    return this.page.evaluateHandle(async path => {
      const documents: IDocumentManager | undefined =
        await window.galata.getPlugin(
          '@jupyterlab/docmanager-extension:manager'
        );
      const panel = documents?.findWidget(path) as NotebookPanel | undefined;
      if (!panel) {
        throw new Error(`${path} is not open.`);
      }
      await panel.context.ready;
      return panel;
    }, path);
  }

  /** An open notebook's cells in nbformat, saved or not, and with ids even where the file has none. */
  async cells(path = NOTEBOOK): Promise<LiveCell[]> {
    const panel = await this.notebook(path);
    return JSON.parse(
      await panel.evaluate(({ context: { model } }) =>
        JSON.stringify(model.sharedModel.cells.map(cell => cell.toJSON()))
      )
    );
  }

  async sources(path = NOTEBOOK): Promise<string[]> {
    return (await this.cells(path)).map(cell => cell.source);
  }

  /** Runs a cell of the notebook in front as the user does, and returns once it has started. */
  async startCell(index: number, path = NOTEBOOK): Promise<void> {
    const panel = await this.notebook(path);
    await panel.evaluate(
      ({ content, sessionContext }, index) =>
        new Promise<void>(resolve => {
          sessionContext.iopubMessage.connect((_, { header }) => {
            if (header.msg_type === 'execute_input') {
              resolve();
            }
          });
          content.activeCellIndex = index;
          void window.jupyterapp.commands.execute('notebook:run-cell');
        }),
      index
    );
  }

  /** During an autosave, JupyterLab would take that for someone else's change, and ask. */
  async save(path = NOTEBOOK): Promise<void> {
    const panel = await this.notebook(path);
    await panel.evaluate(async ({ context, node }) => {
      while (node.dataset.saveState === 'started') {
        await new Promise(resolve => setTimeout(resolve, 20));
      }
      await context.save();
    });
  }

  /** Waits until a notebook has no unsaved changes. */
  async autosaved(path = NOTEBOOK): Promise<void> {
    await this.page.waitForFunction(
      ({ context }) => !context.model.dirty,
      await this.notebook(path)
    );
  }

  /** Runs every cell of the notebook in front as the user does, to the end. */
  runAll(): Promise<void> {
    return this.command('notebook:run-all-cells');
  }

  /** Reloads the page once JupyterLab has stored which notebook is open, and waits for it to be back. */
  async reload(path = NOTEBOOK): Promise<void> {
    await expect
      .poll(async () => {
        const workspace = await this.server.fetch('lab/api/workspaces/default');
        return JSON.stringify(
          (await workspace.json()).data['layout-restorer:data'] ?? {}
        );
      })
      .toContain(`notebook:${path}`);
    await this.page.reload();
    await this.notebook(path);
  }
}
