import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { expect, test } from './fixtures';
import { Chat, gate } from './harness/chat';

const TABLE = `import pandas as pd
df = pd.DataFrame({"region": ["north"], "Net revenue": [731]})`;

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

/** Pastes or drops a file from outside the browser. */
async function bring(
  target: Locator,
  how: 'paste' | 'drop',
  file: { name: string; type: string; base64: string }
) {
  await target.evaluate(
    (element, [how, { name, type, base64 }]) => {
      const data = new DataTransfer();
      const bytes = Uint8Array.from(atob(base64), it => it.charCodeAt(0));
      data.items.add(new File([bytes], name, { type }));
      const init = { bubbles: true, cancelable: true };
      element.dispatchEvent(
        how === 'paste'
          ? new ClipboardEvent(how, { ...init, clipboardData: data })
          : new DragEvent(how, { ...init, dataTransfer: data })
      );
    },
    [how, file] as const
  );
}

async function drag(page: Page, from: Locator, to: Locator) {
  await from.hover();
  await page.mouse.down();
  const { x, y } = (await to.boundingBox())!;
  await page.mouse.move(x + 40, y + 10, { steps: 5 });
  await page.mouse.up();
}

test('a message is composed of mentions, pastes and drops, and outlasts a reload', async ({
  context,
  model,
  page,
  server,
  sidecell
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  server.write('notes.txt', 'The notes say hello.');
  server.write('東京.csv', 'a,b\n1,2\n');
  server.write('.env', 'PASSWORD=hunter2');
  server.write(
    '.jupyter/commands/review.md',
    '---\nmode: explain\n---\nReview $ARGUMENTS with care.'
  );
  await sidecell.openNotebook([TABLE, 'print("@notes.txt")', 'third = 3']);
  await sidecell.runAll();
  const chat = await Chat.open(sidecell);
  const box = chat.panel.getByLabel('Message', { exact: true });
  const options = chat.panel.getByRole('listbox').getByRole('option');
  const chips = chat.panel.locator('.jp-sidecell-composer .jp-sidecell-chip');

  await test.step('the menu is steered from the text box', async () => {
    await box.pressSequentially('Plot @');
    await expect(options.filter({ hasText: 'notes.txt' })).toBeAttached();
    await expect(options.filter({ hasText: 'df.region' })).toBeAttached();
    await expect(options.filter({ hasText: '.env' })).toHaveCount(0);
    await box.press('Escape');
    await expect(options).toHaveCount(0);
    await box.pressSequentially('df.');
    await expect(options.first()).toHaveText(/^df.region/);
    await box.press('ArrowDown');
    await expect(box).toHaveAttribute(
      'aria-activedescendant',
      (await options.filter({ hasText: 'Net revenue' }).getAttribute('id'))!
    );
    await box.press('Tab');
    await expect(box).toHaveValue('Plot @df.Net revenue ');
    await expect(chips).toHaveText([/df.Net revenue [1-9]\d+ tokens/]);
  });

  await test.step('an Enter that confirms composed text chooses nothing', async () => {
    await page.keyboard.insertText('@東京');
    await expect(options).toHaveText([/東京.csv/]);
    for (const init of [{ isComposing: true }, { keyCode: 229 }]) {
      await box.dispatchEvent('keydown', { key: 'Enter', ...init });
    }
    await expect(box).toHaveValue('Plot @df.Net revenue @東京');
    await box.press('Enter');
    await expect(chips).toHaveCount(2);
    await chat.button('Remove 東京.csv').click();
    await expect(box).toBeFocused();
  });

  await test.step('cells, files and images are pasted or dropped', async () => {
    const prompts = page.locator('.jp-InputPrompt');
    await prompts.nth(1).click();
    await sidecell.command('notebook:copy-cell');
    await box.press('ControlOrMeta+v');
    await drag(page, prompts.nth(2), box);
    await drag(
      page,
      page.locator('.jp-DirListing-itemText', { hasText: '東京' }),
      box
    );
    await bring(box, 'paste', {
      name: 'dot.png',
      type: 'image/png',
      base64: PIXEL
    });
    await expect(chips).toContainText([
      'df.Net',
      'Cell 2',
      'Cell 3',
      '東京.csv',
      'dot.png'
    ]);
    await bring(box, 'drop', { name: 'a.zip', type: '', base64: 'UEsAAA==' });
    await expect(chat.panel.getByRole('alert')).toContainText('a.zip cannot');
  });

  await test.step('the draft is sent after a reload, and quoted mentions stay text', async () => {
    await sidecell.save();
    await sidecell.reload();
    await sidecell.open();
    await Chat.open(sidecell);
    await expect(box).toHaveValue('Plot @df.Net revenue @東京.csv ');
    await expect(chips).toHaveCount(5);
    model.script({ text: 'See @notes.txt and [the table](cell:c0).' });
    await box.press('Enter');
    await chat.endsWith('See @notes.txt');
    const [{ last, images }] = model.requests;
    expect(last).toMatch(
      /"Net revenue" of df[^]*@notes.txt[^]*third = 3[^]*a,b/
    );
    expect(images).toHaveLength(1);
    await expect(chips).toHaveCount(0);
    await chat.button('Cell 3', chat.transcript).click();
    await expect(chat.transcript).toContainText('third = 3');
  });

  await test.step('a reply links to a cell', async () => {
    await page.notebook.selectCells(2);
    await chat.button('the table').click();
    await expect(page.locator('.jp-Cell.jp-mod-active')).toContainText(
      'pandas'
    );
  });

  await test.step('a slash switches the mode or sends a command, and Up recalls it', async () => {
    await box.pressSequentially('/debu');
    await box.press('Enter');
    await expect(chat.mode).toHaveValue('debug');
    await box.pressSequentially('/rev');
    await options.first().click();
    model.script({ text: 'Reviewed.' });
    await page.keyboard.type('the join\n');
    await chat.endsWith('Reviewed.');
    expect(model.requests[1].last).toContain('Review the join with care.');
    expect(model.requests[1].tools).not.toContain('edit_cell');
    expect(model.requests[1].text).not.toContain('The notes say hello');
    await box.press('ArrowUp');
    await expect(box).toHaveValue('/review the join');
    await box.press('ArrowUp');
    await expect(box).toHaveValue(/^Plot/);
    await box.press('ArrowDown');
    await box.press('ArrowDown');
    await expect(box).toHaveValue('');
  });

  await test.step('Enter sends what was typed where the menu has only a loose match', async () => {
    for (const typed of ['explain @pandas', '/data']) {
      model.script({ text: `Got ${typed}` });
      await box.pressSequentially(typed);
      await expect(options.first()).toHaveAttribute('aria-selected', 'false');
      await expect(async () => {
        // Enter waits while a source has yet to answer.
        await box.press('Enter');
        await expect(box).toHaveValue('', { timeout: 1000 });
      }).toPass();
      await chat.endsWith(`Got ${typed}`);
      expect(model.requests.at(-1)!.last.endsWith(typed)).toBe(true);
    }
    await expect(chat.mode).toHaveValue('debug');
  });

  await test.step('the attach button picks a file', async () => {
    const chooser = page.waitForEvent('filechooser');
    await chat.button(/^Attach/).click();
    await (
      await chooser
    ).setFiles({
      name: 'memo.txt',
      mimeType: 'text/plain',
      buffer: Buffer.from('Hi')
    });
    await expect(chips).toHaveText([/memo.txt/]);
  });

  await test.step('the panel moves to the main area, and back when it is closed', async () => {
    await chat.button('More').click();
    await page.getByRole('menuitem', { name: 'to the Main Area' }).click();
    const tab = page
      .locator('#jp-main-dock-panel')
      .getByRole('tab', { name: 'Sidecell' });
    await expect(box).toBeFocused();
    await expect(page.locator('.jp-Notebook')).toBeVisible();
    await expect
      .poll(async () => {
        const stored = await server.fetch('lab/api/workspaces/default');
        return JSON.stringify(
          (await stored.json()).data['layout-restorer:data'].main
        );
      })
      .toContain('sidecell-panel');
    await sidecell.reload();
    await expect(chat.transcript).toContainText('Reviewed.');
    await tab.locator('.lm-TabBar-tabCloseIcon').click();
    await Chat.open(sidecell);
    await expect(page.locator('#jp-right-stack #sidecell-panel')).toBeVisible();
  });
});

test('inline completion is off at first, knows the columns, and gives way to typing', async ({
  model,
  page,
  server,
  sidecell
}) => {
  const asked: string[] = [];
  page.on('request', request => asked.push(request.url()));
  await sidecell.openNotebook([TABLE, 'while True: pass', '']);
  await page.notebook.enterCellEditingMode(2);
  await page.keyboard.type('a');
  await sidecell.command('inline-completer:invoke');
  await page.keyboard.press('Backspace');
  await page.notebook.runCell(0, true);
  expect(asked.filter(url => url.includes('/sidecell/models'))).toEqual([]);

  server.write(
    join(
      server.configDir,
      'lab/user-settings/@jupyterlab/completer-extension/inline-completer.jupyterlab-settings'
    ),
    { providers: { 'jupyterlab-sidecell': { enabled: true, timeout: 60_000 } } }
  );
  await sidecell.save();
  await sidecell.reload();
  await sidecell.open();
  await page.notebook.enterCellEditingMode(2);
  const ghost = page.locator('.jp-GhostText');

  await test.step('typing closes the request, also upstream', async () => {
    model.script({ text: 'never', hold: gate() }, { text: 'total = df.size' });
    await page.keyboard.insertText('total =');
    await expect.poll(() => model.requests.length).toBe(1);
    await page.keyboard.insertText(' df');
    await model.requests[0].closed;
    await expect(ghost).toHaveText('.size');
    // Accepting is an edit too, and may be asked about.
    const later = ({ last }) =>
      last.includes('+ 1<caret') ? { status: 500 } : { text: '' };
    model.script(later, later, later);
    await page.keyboard.press('Tab');
    expect((await sidecell.sources())[2]).toBe('total = df.size');
  });

  await test.step('a busy kernel is not waited for, and a fault is not retried', async () => {
    // The menu shares the list of columns, and shows when it has been read.
    const chat = await Chat.open(sidecell);
    await chat.composer.fill('@region');
    await expect(
      chat.panel.getByRole('option', { name: 'df.region' })
    ).toBeVisible();
    await sidecell.startCell(1);
    await page.notebook.enterCellEditingMode(2);
    await page.keyboard.press('End');
    await page.keyboard.insertText(' + 1');
    await expect(page.locator('.jp-GhostText-errorIndicator')).toBeAttached();
    expect(
      model.requests.filter(({ last }) => last.includes('+ 1<caret'))
    ).toMatchObject([{ last: expect.stringContaining('"Net revenue" int64') }]);
  });
});
