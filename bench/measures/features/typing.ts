/** What follows the user as they work in a notebook: marks, and inline completion. */
import type { ISharedCodeCell } from '@jupyter/ydoc';
import type { IOutput } from '@jupyterlab/nbformat';
import { expect } from '@playwright/test';
import { notebookOf } from '../../../ui-tests/harness/notebook';
import { analysis, makePrivate } from '../../harness/analysis';
import { Assistant, sidecell } from '../../harness/contenders';
import { Job } from '../../harness/cost';
import { growth } from '../../harness/growth';
import { Lab } from '../../harness/lab';
import { Row } from '../../harness/row';
import { Visit } from '../../harness/visit';

const INPUT = { usual: 100, unit: 'cells' };
/** Long enough for every mark to follow, in ms. */
const PAUSE = 900;
/** The cells of the second part that print its total, quote it, and use it. */
const [TOTAL, QUOTE, USE] = [11, 12, 18];
const NEW_TOTAL = [
  { output_type: 'stream', name: 'stdout', text: 'Total revenue: 1.25\n' }
];

/** The tooltip of each marked cell, by its index. */
function marks({ notebook }: Visit): Promise<Record<number, string>> {
  return notebook.evaluate(({ content }) =>
    Object.fromEntries(
      content.widgets.flatMap(({ node }, at) => {
        const mark = node.querySelector('.jp-sidecell-mark-stale');
        return mark ? [[at, mark.getAttribute('title') ?? '']] : [];
      })
    )
  );
}

function expectMarked(visit: Visit, cells: number[]): Promise<void> {
  const marked = async () => Object.keys(await marks(visit)).map(Number);
  return expect.poll(marked).toEqual(cells);
}

async function typeIn(visit: Visit, index: number): Promise<void> {
  await visit.notebook.evaluate(async ({ content }, index) => {
    content.activeCellIndex = index;
    await content.scrollToItem(index);
  }, index);
  await visit.page.locator('.jp-Cell.jp-mod-active .cm-content').click();
  await visit.page.keyboard.press('ControlOrMeta+End');
}

/** Eight keys in a cell, after which the cells `stale` are marked. */
function typingJob(visit: Visit, index = TOTAL, stale = [TOTAL, USE]): Job {
  const { keyboard } = visit.page;
  const keys = '; n = 42';
  return {
    prepare: () => typeIn(visit, index),
    async act() {
      await keyboard.type(keys, { delay: 60 });
      await visit.settle(PAUSE);
    },
    async check() {
      await expectMarked(visit, stale);
      for (let left = keys.length; left > 0; left--) {
        await keyboard.press('Backspace');
      }
      await expectMarked(visit, []);
    }
  };
}

/** Replaces the output that the Markdown quotes. */
function print({ notebook }: Visit, outputs: object[]): Promise<void> {
  return notebook.evaluate(
    ({ content }, [index, outputs]) => {
      const cell = content.widgets[index].model.sharedModel as ISharedCodeCell;
      cell.setOutputs(outputs as IOutput[]);
    },
    [TOTAL, outputs] as const
  );
}

async function expectStaleFigure(visit: Visit): Promise<void> {
  await expectMarked(visit, [QUOTE]);
  expect((await marks(visit))[QUOTE]).toContain('is now 1.25');
}

export function typing(lab: Lab): Promise<Row[]> {
  return growth(lab, INPUT, async ({ visit, size, timeOwn }) => {
    const cells = analysis(size);
    await visit.open(cells);
    await timeOwn('Stale marks while typing', typingJob(visit));
    const fromFirst = cells.flatMap(({ source }, at) =>
      source.includes('sales_') ? at : []
    );
    await timeOwn(
      'The same in the cell that most depend on',
      typingJob(visit, 0, fromFirst)
    );
    await timeOwn('A stale figure after a new output', {
      async act() {
        await print(visit, NEW_TOTAL);
        await visit.settle(PAUSE);
      },
      async check() {
        await expectStaleFigure(visit);
        await print(visit, cells[TOTAL].outputs ?? []);
        await expectMarked(visit, []);
      }
    });
    await makePrivate(visit);
    await visit.newChat();
    const args = { source: 'Notes', cell_type: 'markdown', after: 'c00099' };
    await visit.say('Add a cell', [
      { calls: [{ name: 'insert_cell', args }] },
      {}
    ]);
    await timeOwn('Typing beside a task and a private cell', typingJob(visit));
  });
}

export function opening(lab: Lab): Promise<Row[]> {
  return growth(lab, INPUT, async ({ visit, size, timeOwn }) => {
    lab.server.write('notebook.ipynb', notebookOf(analysis(size)));
    await timeOwn('Opening a notebook', {
      async act() {
        await visit.open();
        await visit.settle(PAUSE);
      },
      async check() {
        await print(visit, NEW_TOTAL);
        await expectStaleFigure(visit);
        await visit.notebook.evaluate(panel => panel.dispose());
      }
    });
  });
}

const completing: Assistant = {
  ...sidecell,
  settings: url => ({
    ...sidecell.settings(url),
    '@jupyterlab/completer-extension/inline-completer': {
      providers: { 'jupyterlab-sidecell': { enabled: true, debouncerDelay: 0 } }
    }
  })
};

export function completion(lab: Lab): Promise<Row[]> {
  const input = { ...INPUT, assistant: completing };
  return growth(lab, input, async ({ visit, size, time }) => {
    const { page } = visit;
    const ghost = page.locator('.jp-GhostText');
    await visit.open([...analysis(size), '']);
    await typeIn(visit, size);
    await time('Inline completion', {
      prepare: async () => lab.model.script([{ text: 'sales_0.size' }]),
      act: () =>
        visit.timeUntil('.jp-Cell', 'ales_0.size', () =>
          page.keyboard.insertText('\ns')
        ),
      async check() {
        await expect(ghost).toHaveText('ales_0.size');
        await page.keyboard.press('Escape');
        await typeIn(visit, size);
      }
    });
  });
}
