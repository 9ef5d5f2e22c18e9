import type { Page } from '@playwright/test';
import axe from 'axe-core';
import { expect, test } from './fixtures';
import { calling, Chat } from './harness/chat';
import { allowWhereUnconfinable } from './harness/verify';

const THEMES = [
  'JupyterLab Dark',
  'JupyterLab Dark High Contrast',
  'JupyterLab Light'
];

/** All that Sidecell draws. JupyterLab's own faults are not ours to fix. */
const OURS = '#sidecell-panel, [class*="jp-sidecell-"]:not(.jp-Cell)';

const REPLY = `# Findings

The [first cell](cell:c0) sets \`a\`; see [the docs](https://example.org/) and $x^2$.

| a | b |
|---|---|
| 1 | 2 |

\`\`\`python
print("hello", 1)  # A comment
\`\`\``;

async function seriousFaults(page: Page): Promise<string[]> {
  return page.evaluate(async ours => {
    const transitions = document
      .getAnimations()
      .filter(it => it instanceof CSSTransition);
    transitions.forEach(it => it.finish());
    const { violations } = await (
      window as unknown as { axe: typeof axe }
    ).axe.run(ours, {
      resultTypes: ['violations']
    });
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(
          node =>
            `${id}: ${node.html.slice(0, 120)} ${node.any[0]?.message ?? ''}`
        )
      );
  }, OURS);
}

async function useTheme(page: Page, theme: string): Promise<void> {
  await page.evaluate(
    theme =>
      window.jupyterapp.commands.execute('apputils:change-theme', { theme }),
    theme
  );
  await expect(page.locator('body')).toHaveAttribute(
    'data-jp-theme-name',
    theme
  );
}

test('axe-core finds no serious fault in any view or theme', async ({
  model,
  page,
  server,
  sidecell
}) => {
  test.slow();
  server.write('.jupyter/rules/style.md', 'Use euros.');
  server.write('.jupyter/commands/review.md', 'Review it.');
  server.write('.jupyter/modes.yaml', 'customModes: [');
  await page.evaluate(axe.source);
  const chat = await Chat.open(sidecell);
  const box = chat.panel.getByLabel('Message', { exact: true });
  const faults = new Set<string>();
  const check = async (view: string) => {
    for (const theme of THEMES) {
      await useTheme(page, theme);
      (await seriousFaults(page)).forEach(fault =>
        faults.add(`${view}, ${theme}: ${fault}`)
      );
    }
  };
  const showView = async (name: string) => {
    await chat.button('More').click();
    await page.getByRole('menuitem', { name }).click();
  };

  await expect(chat.button('New notebook')).toBeVisible();
  await check('no notebook');

  await sidecell.openNotebook([
    'a = 1',
    'print(a)',
    { source: 'b = 2', metadata: { tags: ['sidecell-private'] } },
    '1 / 0'
  ]);
  await sidecell.runAll();
  await chat.button('Auto-approve: Read').click();
  await box.pressSequentially('@cell1');
  await chat.panel.getByRole('option', { name: 'Cell 1' }).click();
  await box.pressSequentially('@');
  await expect(
    chat.panel.getByRole('option', { name: 'Cell 2' })
  ).toBeVisible();
  await check('welcome');

  await chat.button('Auto-approve: Read').click();
  const todos = [
    { content: 'Look', status: 'completed' },
    { content: 'Edit', status: 'in_progress' }
  ];
  model.script(
    {
      ...calling('update_todo_list', { todos }),
      reasoning: 'Hm.',
      text: REPLY
    },
    calling('read_file', { path: 'absent.txt' }),
    calling('edit_cell', { cell_id: 'c0', replace: 'a = 2  # two', run: true }),
    calling('ask_followup_question', {
      question: 'Go on?',
      suggestions: ['Yes', 'No']
    }),
    { status: 401 }
  );
  await page.setViewportSize({ width: 1280, height: 1400 });
  await chat.say('Change it');
  await expect(chat.button('Approve')).toBeVisible();
  await expect(
    chat.panel.locator('[aria-live]', { hasText: 'Approval' })
  ).toBeAttached();
  await chat.say('Queue this');
  await check('approval');

  await chat.button('Approve').click();
  await chat.button('Yes').click();
  await chat.endsWith('401');
  await chat.panel.getByTitle('Context and usage').click();
  await page.notebook.selectCells(1);
  await sidecell.command('sidecell:edit-cell');
  await check('error and prompt box');

  await page.keyboard.press('Escape');
  await sidecell.command('sidecell:undo');
  await allowWhereUnconfinable(page);
  await sidecell.command('sidecell:verify');
  await page.getByRole('button', { name: '1 failed' }).click();
  await expect(page.getByRole('button', { name: 'Fix this' })).toBeVisible();
  await check('undo and verification');

  await page.keyboard.press('Escape');
  await chat.button('History').click();
  await expect(chat.button('Rename')).toBeAttached();
  await check('history');

  await chat.button('Model settings').click();
  await check('models');
  await chat.button('Add a model').click();
  await check('profile form');

  await showView('Rules and Modes');
  await chat.button('style.md').click();
  await chat.button('New command').click();
  await check('rules');

  await showView('Show Prompt');
  await expect(chat.panel.locator('.jp-sidecell-project')).toContainText(
    'tokens'
  );
  await check('prompt');

  expect([...faults]).toEqual([]);
});
