import { randomUUID } from 'node:crypto';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { expect, JSHandle, Page } from '@playwright/test';
import { CellSpec, notebookOf } from '../../ui-tests/harness/notebook';
import type { Assistant } from './contenders';
import type { JupyterServer } from '../../ui-tests/harness/server';
import { Exchange, TimedModel, TimedReply } from './model';

/** The milliseconds after which a wait is taken to have failed. */
export const PATIENCE = 90_000;

/** A turn, with when Enter was pressed and when the answer was painted, in ms since 1970. */
export interface Turn {
  exchanges: Exchange[];
  sent: number;
  answered: number;
}

/** Unlike Playwright's own waits, which poll, this is exact to the frame and costs the page nearly nothing. */
function whenPainted([selector, text, patience]: [string, string, number]): {
  time: Promise<number>;
} {
  const holds = (node: Node) =>
    node.textContent?.includes(text) &&
    node.parentElement?.closest(selector)?.isConnected;
  const time = new Promise<number>((resolve, reject) => {
    const observer = new MutationObserver(records => {
      const changed = records.flatMap(({ type, target, addedNodes }) =>
        type === 'childList' ? [...addedNodes] : [target]
      );
      if (changed.some(holds)) {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
      }
    });
    const changes = { subtree: true, childList: true, characterData: true };
    observer.observe(document.body, changes);
    setTimeout(() => {
      const shown = document.querySelector(selector)?.textContent?.slice(-400);
      reject(new Error(`"${text}" never showed. The last text is: ${shown}`));
    }, patience);
  });
  return { time };
}

/** The server that is visited, and the model behind it. */
interface Site {
  server: JupyterServer;
  model: TimedModel;
}

/** A user in JupyterLab with one assistant. */
export class Visit {
  /** The text with which the last answer ended. */
  lastWord = '';
  private panel: JSHandle<NotebookPanel> | undefined;
  private turns = 0;

  constructor(
    readonly page: Page,
    private readonly assistant: Assistant,
    private readonly lab: Site
  ) {}

  get notebook(): JSHandle<NotebookPanel> {
    if (!this.panel) {
      throw new Error('No notebook is open.');
    }
    return this.panel;
  }

  /** Loads the page with nothing open. */
  async load(): Promise<void> {
    await loadJupyterLab(this.page, this.lab);
    this.panel = undefined;
  }

  command(id: string, args: object = {}): Promise<void> {
    return this.page.evaluate(
      async ([id, args]) =>
        void (await window.jupyterapp.commands.execute(id, { ...args })),
      [id, args] as const
    );
  }

  /** Opens a notebook, which is written first if `cells` are given, and waits for its kernel. */
  async open(cells?: CellSpec[], path = 'notebook.ipynb'): Promise<void> {
    if (cells) {
      this.lab.server.write(path, notebookOf(cells));
    }
    this.panel = await openNotebook(this.page, path);
  }

  /** Gives the open notebook these cells and runs them, as far as they go. The last is left active. */
  async runAfresh(cells: CellSpec[]): Promise<void> {
    await this.notebook.evaluate(async ({ content, context }, cells) => {
      const { sharedModel } = context.model;
      sharedModel.deleteCellRange(0, sharedModel.cells.length);
      sharedModel.insertCells(0, cells);
      await window.jupyterapp.commands.execute('notebook:run-all-cells');
      content.activeCellIndex = cells.length - 1;
    }, notebookOf(cells).cells);
  }

  async newChat(): Promise<void> {
    await this.command(...this.assistant.newChat(randomUUID()));
    await this.messageBox.waitFor();
  }

  /** Sends a message, has the model give these replies, and waits for the last to show. */
  async say(message: string, replies: TimedReply[] = [{}]): Promise<Turn> {
    const { chat } = this.assistant;
    const word = (this.lastWord = `Done${++this.turns}.`);
    const answer = { ...replies.at(-1), text: word };
    const exchanges = this.lab.model.script(replies.with(-1, answer));
    await this.messageBox.fill(message);
    const pressed = await this.messageBox.evaluateHandle(box => ({
      time: new Promise<number>(resolve =>
        box.addEventListener('keydown', () => resolve(Date.now()), {
          once: true
        })
      )
    }));
    const answered = await this.timeUntil(chat, word, () =>
      this.page.keyboard.press('Enter')
    );
    const sent = await pressed.evaluate(({ time }) => time);
    return { exchanges, sent, answered };
  }

  /** The same, but it waits only until the model has had its last request. */
  async send(message: string, replies: TimedReply[]): Promise<Exchange[]> {
    const exchanges = this.lab.model.script(replies);
    await this.messageBox.fill(message);
    await this.page.keyboard.press('Enter');
    await expect
      .poll(() => exchanges.length, { timeout: PATIENCE })
      .toBe(replies.length);
    return exchanges;
  }

  /** When a text is painted within `selector`, after `action`. */
  async timeUntil(
    selector: string,
    text: string,
    action: () => Promise<void>
  ): Promise<number> {
    const shown = await this.page.evaluateHandle(whenPainted, [
      selector,
      text,
      PATIENCE
    ]);
    await action();
    return shown.evaluate(({ time }) => time);
  }

  /** Waits until the page has had a pause of this length, as it would while a user types. */
  settle(pause = 500): Promise<void> {
    return settle(this.page, pause);
  }

  private get messageBox() {
    return this.page.locator(this.assistant.messageBox).locator('visible=true');
  }
}

export async function loadJupyterLab(page: Page, lab: Site): Promise<void> {
  await page.goto(`${lab.server.url}/lab?reset&token=${lab.server.token}`);
  await page.waitForFunction(() => 'jupyterapp' in window);
  await page.evaluate(() => window.jupyterapp.restored);
}

export function openNotebook(
  page: Page,
  path: string
): Promise<JSHandle<NotebookPanel>> {
  return page.evaluateHandle(async path => {
    const panel: NotebookPanel = await window.jupyterapp.commands.execute(
      'docmanager:open',
      { path }
    );
    await panel.revealed;
    await panel.sessionContext.ready;
    await panel.sessionContext.session?.kernel?.info;
    return panel;
  }, path);
}

/** Resolves once a pause has passed without a long task or the end of a download. */
export function settle(page: Page, pause: number): Promise<void> {
  return page.evaluate(
    pause =>
      new Promise<void>(resolve => {
        let last = performance.now();
        const observer = new PerformanceObserver(
          () => (last = performance.now())
        );
        observer.observe({ entryTypes: ['longtask', 'resource'] });
        const timer = setInterval(() => {
          const busy = observer.takeRecords().length > 0;
          last = busy ? performance.now() : last;
          if (performance.now() - last >= pause) {
            clearInterval(timer);
            observer.disconnect();
            resolve();
          }
        }, 50);
      }),
    pause
  );
}
