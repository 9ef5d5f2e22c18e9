/** The ways to put something into a message: mentions, cell actions and attachments. */
import { expect } from '@playwright/test';
import { notebookOf } from '../../../ui-tests/harness/notebook';
import { analysis, cellId, writeProject } from '../../harness/analysis';
import { sidecell } from '../../harness/contenders';
import { Job } from '../../harness/cost';
import { growth } from '../../harness/growth';
import { Lab } from '../../harness/lab';
import { Exchange } from '../../harness/model';
import { lastMessage } from '../../harness/requests';
import { Row } from '../../harness/row';
import { Visit } from '../../harness/visit';

/** Types the rest of a mention, after which `label` must be the first option. */
function mentioning(
  visit: Visit,
  [start, rest]: [string, string],
  label: string
): Job {
  const { page } = visit;
  const box = page.locator(sidecell.messageBox);
  return {
    async prepare() {
      await box.fill('');
      await box.fill(start);
      await page.locator('.jp-sidecell-menu:has-text("Searching")').waitFor({
        state: 'hidden'
      });
    },
    async act() {
      await page.keyboard.insertText(rest);
      await page.waitForFunction(
        label =>
          document.querySelector('.jp-sidecell-menu li > span + span')
            ?.textContent === label,
        label
      );
    },
    check: () =>
      expect(page.locator('.jp-sidecell-menu li').first()).toContainText(label)
  };
}

export async function mentions(lab: Lab): Promise<Row[]> {
  const ofFiles = await growth(
    lab,
    { usual: 900, unit: 'files' },
    async ({ visit, size, time }) => {
      const last = writeProject(lab.server, size);
      const name = `@step_${size}`;
      await visit.open(['']);
      await visit.newChat();
      await time('Mentioning a file', mentioning(visit, ['', name], last));
      await time(
        'A further key in that menu',
        mentioning(visit, [name.slice(0, -1), name.slice(-1)], last)
      );
    }
  );
  const ofColumns = await growth(
    lab,
    { usual: 20, unit: 'frames of 50 columns' },
    async ({ visit, size, time }) => {
      const frames = `import numpy as np, pandas as pd
for n in range(1, ${size + 1}):
    globals()[f"frame_{n}"] = pd.DataFrame(np.ones((1000, 50))).add_prefix("col_")`;
      const label = `frame_${size}.col_49`;
      await visit.open(['']);
      await visit.newChat();
      const job = mentioning(visit, ['', `@${label}`], label);
      await time('Mentioning a column after a run', {
        ...job,
        async prepare() {
          await visit.runAfresh([frames]);
          await job.prepare?.();
        }
      });
    }
  );
  return [...ofFiles, ...ofColumns];
}

export async function attachments(lab: Lab): Promise<Row[]> {
  const input = { usual: 100, unit: 'cells' };
  return growth(lab, input, async ({ visit, size, time }) => {
    const { page } = visit;
    const cells = analysis(size);
    await visit.open(cells);
    await visit.newChat();
    const source = `top_${size / 10 - 1} = `;
    let exchanges: Exchange[] = [];
    await time('Explaining a cell, to the answer', {
      async prepare() {
        await visit.newChat();
        exchanges = lab.model.script([{ text: 'It sorts.' }]);
      },
      act: () =>
        visit.command('sidecell:explain-cell', { cellId: cellId(size - 3) }),
      check: async () => lastMessage(exchanges, RegExp(source))
    });
    const buffer = JSON.stringify(notebookOf(cells));
    const file = await page.evaluateHandle(
      text => new File([text], 'other.ipynb'),
      buffer
    );
    await time('Attaching a notebook', {
      act: () =>
        visit.timeUntil('.jp-sidecell-composer', 'other.ipynb', () =>
          page
            .locator('#sidecell-panel input[type=file]')
            .evaluate((input: HTMLInputElement, file) => {
              const picked = new DataTransfer();
              picked.items.add(file);
              input.files = picked.files;
              input.dispatchEvent(new Event('change', { bubbles: true }));
            }, file)
        ),
      async check() {
        await expect(
          page.locator('.jp-sidecell-chip-label', { hasText: 'other.ipynb' })
        ).toHaveAttribute('title', /import numpy/);
        await page.getByRole('button', { name: 'Remove other.ipynb' }).click();
      }
    });
  });
}
