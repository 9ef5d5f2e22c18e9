import type { IJupyterLabPageFixture } from '@jupyterlab/galata';
import type { Locator } from '@playwright/test';
import { expect, test } from './fixtures';
import { notebookOf } from './harness/notebook';

const MODES = `customModes:
  - slug: review
    name: Review
    roleDefinition: You review notebooks.
    groups: [read]
  - slug: ask
    name: Ask and edit
    roleDefinition: You advise and edit.
    groups: [read, edit]
`;

async function showView(page: IJupyterLabPageFixture, name: string) {
  await page
    .locator('#sidecell-panel')
    .getByRole('button', { name: /^More/ })
    .click();
  await page.getByRole('menuitem', { name }).click();
}

function editorOf(page: IJupyterLabPageFixture): Locator {
  return page.locator('.jp-sidecell-project-editor:visible');
}

async function append(page: IJupyterLabPageFixture, text: string) {
  await expect(editorOf(page).getByRole('textbox')).toBeFocused();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.insertText(text);
}

async function save(page: IJupyterLabPageFixture): Promise<void> {
  const tab = page.locator('#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current');
  await expect(tab).toHaveClass(/jp-mod-dirty/);
  await page.keyboard.press('ControlOrMeta+s');
  await expect(tab).not.toHaveClass(/jp-mod-dirty/);
}

test('rules in a hidden folder load, and are edited and created in the panel', async ({
  page,
  server,
  model,
  sidecell
}) => {
  const { panel } = sidecell;
  server.write('.jupyter/rules/style.md', 'Use euros.\r\n');
  server.write('.jupyter/rules/r.md', '---\nkernels: [r]\n---\nUse ggplot.');
  server.write('.jupyter/rules/.ipynb_checkpoints/style-checkpoint.md', 'Old');
  server.write('AGENTS.md', 'Totals → 売上');
  await sidecell.openNotebook(['x = 1']);
  model.script({ text: 'One.' }, { text: 'Two.' });
  await sidecell.ask('First');
  expect(model.requests[0].text).toMatch(/Totals → 売上[^]*Use euros\./);
  expect(model.requests[0].text).not.toMatch(/Old|ggplot/);

  await showView(page, 'Rules and Modes');
  const skipped = panel.getByRole('region', { name: 'Skipped' });
  await expect(skipped).toContainText('.ipynb_checkpoints');
  await expect(skipped).toContainText('Only for the kernels r.');
  await panel.getByRole('button', { name: 'style.md' }).click();
  await append(page, 'Round to cents.\n');
  await save(page);
  expect(server.read('.jupyter/rules/style.md')).toBe(
    'Use euros.\r\nRound to cents.\r\n'
  );

  await panel.getByRole('button', { name: 'New rule' }).click();
  await panel.getByLabel('Name', { exact: true }).fill('Chart titles');
  await page.keyboard.press('Enter');
  await expect(editorOf(page)).toContainText('chart-titles.md');
  await append(page, 'Title every chart.');
  await save(page);
  await expect(
    panel.getByRole('button', { name: 'chart-titles.md' })
  ).toBeVisible();
  await sidecell.ask('Second');
  expect(model.requests[1].text).toMatch(/Title every chart[^]*Round to cents/);

  await showView(page, 'Show Prompt');
  await expect(
    panel.getByRole('region', { name: 'Rule files' }).getByRole('listitem')
  ).toHaveText([/AGENTS\.md/, /chart-titles\.md/, /style\.md/]);
  await panel.getByText('Exact request').click();
  const shown = JSON.parse(await panel.locator('pre:visible').innerText());
  expect(shown.messages[0]).toEqual(model.requests[1].body.messages[0]);
  expect(shown.tools).toEqual(model.requests[1].body.tools);
});

test('custom modes load, are made from a template, and outlast a typo', async ({
  page,
  server,
  model,
  sidecell
}) => {
  const { panel } = sidecell;
  server.write('.jupyter/modes.yaml', MODES);
  await sidecell.openNotebook([], { kernel: false });
  model.script({ text: 'Reviewed.' }, { text: 'Taught.' });
  await sidecell.ask('Look', { mode: 'review' });
  expect(model.requests[0].text).toMatch(/^You review notebooks\./);
  expect(model.requests[0].tools).not.toContain('edit_cell');
  await expect(panel).toContainText('"ask" mode more rights than usual: edit');

  await showView(page, 'Rules and Modes');
  await panel.getByRole('button', { name: 'New mode' }).click();
  await panel.getByLabel('Name', { exact: true }).fill('Tutor');
  await page.keyboard.press('Enter');
  await expect(editorOf(page)).toContainText('slug: tutor');
  await save(page);
  await expect(
    panel.getByRole('button', { name: 'Edit mode Tutor' })
  ).toBeVisible();

  await append(page, '\tbroken: [');
  const line = server.read('.jupyter/modes.yaml').split('\n').length;
  await expect(editorOf(page)).toContainText(`Line ${line} Not valid YAML`);
  await save(page);
  await expect(panel.getByRole('region', { name: 'Problems' })).toContainText(
    `modes.yaml:${line}`
  );
  expect(await sidecell.ask('Teach', { mode: 'tutor' })).toMatchObject({
    text: 'Taught.'
  });

  server.write('.jupyter/modes.yaml', MODES);
  await editorOf(page).getByRole('textbox').click();
  await append(page, ']');
  await page.keyboard.press('ControlOrMeta+s');
  await page.getByRole('button', { name: 'Revert' }).click();
  await expect(editorOf(page)).not.toContainText('tutor');
  expect(server.read('.jupyter/modes.yaml')).toBe(MODES);
});

test("a notebook's own rules wait for the user, and a replaced prompt is announced", async ({
  page,
  server,
  model,
  sidecell
}) => {
  const { panel } = sidecell;
  const notebook = notebookOf([]);
  const own = { version: 1, rules: 'Answer in verse.' };
  server.write('notebook.ipynb', {
    ...notebook,
    metadata: { ...notebook.metadata, sidecell: own }
  });
  server.write('.jupyter/system-prompt-code', 'Ours, for {{mode}}.');
  await sidecell.open('notebook.ipynb', { kernel: false });
  model.script({ text: 'Prose.' }, { text: 'Verse.' });
  await sidecell.ask('First');
  expect(model.requests[0].text).toContain('Ours, for code.');
  expect(model.requests[0].text).not.toContain(own.rules);
  await expect(panel).toContainText('replaces the standard prompt');

  const notice = panel.getByText('rules of its own');
  await notice.getByRole('button', { name: 'Dismiss' }).click();
  await expect(notice).toHaveCount(0);
  await showView(page, 'Rules and Modes');
  await expect(panel).toContainText(own.rules);
  await panel.getByRole('button', { name: 'Accept' }).click();
  await expect(panel.getByRole('button', { name: 'Stop using' })).toBeVisible();
  await sidecell.ask('Second');
  expect(model.requests[1].text).toContain(own.rules);

  await panel.getByRole('button', { name: 'own rules' }).click();
  await append(page, ' Rhyme.');
  await save(page);
  await expect(panel).toContainText('Answer in verse. Rhyme.');
  await expect(panel.getByRole('button', { name: 'Stop using' })).toBeVisible();
});

test('an editor tab follows an outside change and a rename', async ({
  page,
  server,
  sidecell
}) => {
  const { panel } = sidecell;
  server.write('old/.jupyter/rules/style.md', 'Use euros.');
  await sidecell.openNotebook([], { path: 'old/a.ipynb', kernel: false });
  await sidecell.command('sidecell:open');
  await showView(page, 'Rules and Modes');
  await panel.getByRole('button', { name: 'style.md' }).click();
  await expect(editorOf(page)).toContainText('Use euros.');

  server.write('old/.jupyter/rules/style.md', 'Use yen.');
  await page.evaluate(() => window.dispatchEvent(new Event('focus')));
  await expect(editorOf(page)).toContainText('Use yen.');

  await page.evaluate(() =>
    window.jupyterapp.serviceManager.contents.rename('old', 'new')
  );
  await expect(editorOf(page)).toContainText('new/.jupyter/rules/style.md');
  await append(page, ' Round.');
  await save(page);
  expect(server.read('new/.jupyter/rules/style.md')).toBe('Use yen. Round.');
});
