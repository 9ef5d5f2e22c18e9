import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Chat } from '../harness/chat';
import { notebookOf } from '../harness/notebook';
import { call, DONE, results } from '../harness/script';
import { expect, test } from './fixtures';
import { takeJourney } from './journey';

test('Notebook 7 takes the main journey, and keeps its one notebook in the page', async ({
  context,
  jupyter,
  model,
  page
}, info) => {
  const site = await jupyter('newest', { app: 'notebook' });
  const sidecell = await takeJourney(page, site, model);
  const chat = await Chat.open(sidecell);
  const below = page.locator('#jp-down-stack');

  await test.step('the panel opens from the View menu', async () => {
    await page.getByTitle('Collapse right side panel').click();
    await expect(chat.panel).toBeHidden();
    await page.getByRole('menuitem', { name: 'View' }).click();
    await page.getByRole('menuitem', { name: 'Show Sidecell' }).click();
    await expect(chat.composer).toBeVisible();
  });

  await test.step('another notebook can be read, and no more', async () => {
    site.write('other.ipynb', notebookOf(['elsewhere = 1']));
    model.script(
      call('insert_cell', { source: '2', notebook: 'other.ipynb' }),
      call('read_file', { path: 'other.ipynb' }),
      call('create_notebook', { path: 'new.ipynb' }),
      DONE
    );
    await sidecell.ask('go there');
    const [inserted, read, created] = results(model, 3);
    expect(inserted).toContain('one notebook in a page');
    expect(read).toContain('elsewhere = 1');
    expect(created).toContain('one notebook in a page');
    expect(existsSync(join(site.root, 'new.ipynb'))).toBe(false);
  });

  await test.step("a verification's report and a rule's editor open below", async () => {
    await page.getByTitle('Show the report of the run').click();
    await expect(below.getByRole('tab', { name: /^Verify/ })).toBeVisible();
    await page.screenshot({ path: info.outputPath('report.png') });
    await chat.button('More').click();
    await expect(
      page.getByRole('menuitem', { name: /Main Area/ })
    ).toBeHidden();
    await page.getByRole('menuitem', { name: 'Rules and Modes' }).click();
    await chat.panel.getByRole('button', { name: 'AGENTS.md' }).click();
    await expect(below.getByRole('textbox')).toBeFocused();
    await page.keyboard.type('Use euros. ');
    await page.keyboard.press('ControlOrMeta+s');
    await expect.poll(() => site.read('AGENTS.md')).toContain('Use euros.');
    await page.screenshot({ path: info.outputPath('editor.png') });
  });

  await test.step("the notebook's name leads to the notebook", async () => {
    await chat.button('Back to the chat').click();
    await chat.button('notebook.ipynb').click();
    await expect(page.locator('.jp-Notebook:focus-within')).toBeVisible();
    expect(context.pages()).toHaveLength(1);
  });
});
