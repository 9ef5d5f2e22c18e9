/** Looking at a turn's changes and taking them back. The turn changes one cell in ten. */
import { expect } from '@playwright/test';
import { Call } from '../../../ui-tests/mock/reply';
import { analysis, cellId, makePrivate } from '../../harness/analysis';
import { Assistant, sidecell } from '../../harness/contenders';
import { Job } from '../../harness/cost';
import { growth, Trial } from '../../harness/growth';
import { Lab } from '../../harness/lab';
import { Row } from '../../harness/row';
import { Visit } from '../../harness/visit';

const INPUT = { usual: 50, unit: 'cells' };

/** In each part of the notebook, a cell is edited and run, or deleted. */
function changesIn(size: number): Call[] {
  return Array.from({ length: size / 10 }, (_, n): Call => {
    const id = cellId(n * 10 + 7);
    const replace = `top_${n} = list(range(${n}, 40))\nprint(*top_${n}, sep="\\n")`;
    return n % 5 === 4
      ? { name: 'delete_cells', args: { cell_ids: [id] } }
      : { name: 'edit_cell', args: { cell_id: id, replace, run: true } };
  });
}

/** A call is refused for a cell that the model has not seen. */
function readingFor(size: number): Call[] {
  const ids = Array.from({ length: size / 10 }, (_, n) => cellId(n * 10 + 7));
  return Array.from({ length: size / 50 }, (_, at) => ({
    name: 'read_notebook',
    args: { cell_ids: ids.slice(at * 5, at * 5 + 5) }
  }));
}

function contentOf({ notebook }: Visit): Promise<string> {
  return notebook.evaluate(({ context }) =>
    JSON.stringify(
      context.model.sharedModel.cells
        .map(cell => cell.toJSON())
        .map(({ id, source, outputs }) => [id, source, outputs])
    )
  );
}

export function review(lab: Lab): Promise<Row[]> {
  return growth(lab, INPUT, async trial => {
    const { visit, size } = trial;
    await visit.open(analysis(size));
    const before = await contentOf(visit);
    await visit.newChat();
    const replies = [readingFor(size), changesIn(size)];
    await visit.say('Change it', [...replies.map(calls => ({ calls })), {}]);
    await timeReview(trial);
    await timeUndo(trial, before);
  });
}

async function timeReview({ visit, size, time }: Trial): Promise<void> {
  const { page } = visit;
  const view = page.locator('.jp-sidecell-review');
  const summary = `${size / 10} cells changed`;
  await time('Opening Review', {
    act: () =>
      visit.timeUntil('.jp-sidecell-review', summary, () =>
        visit.command('sidecell:review-task')
      ),
    async check() {
      await expect(view.locator('li[data-kind]')).toHaveCount(size / 10);
      await visit.command('application:close');
      await view.waitFor({ state: 'detached' });
    }
  });
  await visit.command('sidecell:review-changes');
  let part = 0;
  await time('Going to the next change', {
    act: () =>
      page.locator('[aria-label="Next change"]').dispatchEvent('click'),
    check: () =>
      page.locator(`[data-card="${cellId(++part * 10 + 7)}"]`).waitFor()
  });
}

async function timeUndo({ visit, time }: Trial, before: string): Promise<void> {
  const after = await contentOf(visit);
  expect(after === before).toBe(false);
  const holds = async (content: string): Promise<void> =>
    expect((await contentOf(visit)) === content).toBe(true);
  await time('Undoing a turn', {
    act: () => visit.command('sidecell:undo'),
    async check() {
      await holds(before);
      await visit.command('sidecell:redo');
      await holds(after);
    }
  });
  await time('Redoing it', {
    prepare: () => visit.command('sidecell:undo'),
    act: () => visit.command('sidecell:redo'),
    check: () => holds(after)
  });
}

const asking: Assistant = { ...sidecell, settings: () => ({}) };

/** Has the model propose its changes, and waits until they show in the notebook. */
async function propose({ visit, size }: Trial): Promise<void> {
  const calls = changesIn(size);
  await visit.send('Change it', [{ calls }]);
  await visit.page.waitForFunction(
    bar =>
      document.querySelector('.jp-sidecell-layer')?.textContent?.includes(bar),
    `${calls.length} proposed changes`
  );
}

export function proposals(lab: Lab): Promise<Row[]> {
  const input = { ...INPUT, assistant: asking };
  return growth(lab, input, async trial => {
    const { visit, size, time } = trial;
    const { page } = visit;
    const begin = async (): Promise<void> => {
      await visit.newChat();
      await visit.say('Read it', [{ calls: readingFor(size) }, {}]);
    };
    const proposing: Job = {
      prepare: begin,
      act: () => propose(trial),
      async check() {
        const card = page.locator('[data-card]').first();
        await expect(card).toContainText('top_0 = list');
        await visit.command('sidecell:stop');
      }
    };
    const approveAll = page
      .locator('.jp-sidecell-layer')
      .getByRole('button', { name: 'Approve all' });
    const approving: Job = {
      async prepare() {
        await begin();
        await propose(trial);
        lab.model.script([{ text: 'All changed.' }]);
      },
      act: () =>
        visit.timeUntil(sidecell.chat, 'All changed.', () =>
          approveAll.dispatchEvent('click')
        ),
      async check() {
        expect(await contentOf(visit)).toContain(`top_${size / 10 - 2} = list`);
        await visit.command('sidecell:undo');
      }
    };
    await visit.open(analysis(size));
    await time('From a message to its proposals', proposing);
    await time('Approving them all, to the answer', approving);
    await makePrivate(visit);
    await time('Proposals beside a private cell', proposing);
    await time('Approving those', approving);
  });
}
