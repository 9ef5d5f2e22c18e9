/** The panel's other views: History with its export, and Rules. */
import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { analysis, cellId } from '../../harness/analysis';
import { growth } from '../../harness/growth';
import { Lab } from '../../harness/lab';
import { repeat, Row } from '../../harness/row';
import { multiplyTask } from '../task-list';

const TITLE = 'One of many tasks';
const HISTORY = '.jp-sidecell-history';

export function history(lab: Lab): Promise<Row[]> {
  const input = { usual: 500, unit: 'tasks' };
  return growth(lab, input, async ({ visit, size, time }) => {
    const { page } = visit;
    const toggle = page.getByRole('button', { name: 'History' });
    const items = page.locator(`${HISTORY} li`);
    await visit.open(['']);
    await visit.newChat();
    await visit.say(TITLE);
    multiplyTask(lab.server.dataDir, size);
    await visit.newChat();
    await visit.say('The needle');
    await time('Opening History', {
      act: () =>
        visit.timeUntil(HISTORY, TITLE, () => toggle.dispatchEvent('click')),
      async check() {
        await expect(items).toHaveCount(100);
        await toggle.click();
      }
    });
    await toggle.click();
    await time('Searching it', {
      async prepare() {
        await page.getByRole('searchbox', { name: 'Search tasks' }).fill('');
        await expect(items).toHaveCount(100);
      },
      act: () => page.keyboard.insertText('needle'),
      check: () => expect(items).toHaveText([/The needle/])
    });
    await toggle.click();
    await time('Starting a task beside them', {
      prepare: () => visit.newChat(),
      act: () => visit.say('Hello'),
      check: () => page.getByText(visit.lastWord).last().waitFor()
    });
  });
}

export function exporting(lab: Lab): Promise<Row[]> {
  const input = { usual: 20, unit: 'calls' };
  return growth(lab, input, async ({ visit, size, time }) => {
    const { page } = visit;
    await visit.open(analysis(50));
    await visit.newChat();
    const calls = Array.from({ length: 10 }, (_, at) => ({
      name: 'read_notebook',
      args: { cell_ids: [cellId(at)] }
    }));
    await repeat(size / calls.length, () => visit.say('Read', [{ calls }, {}]));
    await page.getByRole('button', { name: 'History' }).click();
    const button = page.locator('[aria-label="Export as Markdown"]');
    let file = '';
    await time('Exporting a task', {
      async act() {
        const download = page.waitForEvent('download');
        await button.dispatchEvent('click');
        file = await (await download).path();
      },
      check: async () =>
        expect(readFileSync(file, 'utf8')).toContain(visit.lastWord)
    });
  });
}

export function rules(lab: Lab): Promise<Row[]> {
  const input = { usual: 20, unit: 'rules and as many skills' };
  return growth(lab, input, async ({ visit, size, time }) => {
    const { page } = visit;
    const text = 'Label each axis, and name its unit.\n'.repeat(20);
    for (let at = 1; at <= size; at++) {
      const head = `---\nname: skill-${at}\ndescription: Step ${at}\n---\n`;
      lab.server.write(`.jupyter/rules/rule-${at}.md`, text);
      lab.server.write(`.jupyter/skills/skill-${at}/SKILL.md`, head + text);
    }
    await visit.open(['']);
    await visit.newChat();
    const view = page.locator('.jp-sidecell-project');
    const item = page.getByRole('menuitem', { name: 'Rules and Modes' });
    await time('Opening Rules and Modes', {
      async prepare() {
        await page.getByRole('button', { name: 'More', exact: true }).click();
        await item.hover();
      },
      act: () =>
        visit.timeUntil('#sidecell-panel', `skill-${size}`, () =>
          page.keyboard.press('Enter')
        ),
      async check() {
        await expect(view.getByText(/rule-\d+\.md/)).toHaveCount(size);
        await page.getByRole('button', { name: 'Back to the chat' }).click();
      }
    });
  });
}
