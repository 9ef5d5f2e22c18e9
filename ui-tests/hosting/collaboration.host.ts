import { Page } from '@playwright/test';
import { Chat } from '../harness/chat';
import { notebookOf } from '../harness/notebook';
import { after, call, DONE, results } from '../harness/script';
import { expect, NOTEBOOK, test, UNATTENDED, visit } from './fixtures';
import { Site } from './hosts';
import { takeJourney } from './journey';

/** Notes each of its runs, and lasts until the test lets it go. */
const COUNTED = `import os, time
with open("runs.txt", "a") as runs:
    runs.write("ran\\n")
while not os.path.exists("go"):
    time.sleep(0.1)
print("finished")`;

/** Gives a function that breaks all of a page's websockets, and waits for the document's to be back. */
async function breakable(page: Page): Promise<() => Promise<void>> {
  const open: { close(): Promise<void> }[] = [];
  let rooms = 0;
  await page.routeWebSocket(/./, socket => {
    open.push(socket.connectToServer(), socket);
    rooms += socket.url().includes('json:notebook') ? 1 : 0;
  });
  return async () => {
    const before = rooms;
    await Promise.all(open.splice(0).map(it => it.close({ code: 4000 })));
    await expect.poll(() => rooms).toBeGreaterThan(before);
  };
}

function savedSources(site: Site): string[] {
  const { cells } = JSON.parse(site.read(NOTEBOOK));
  return cells.map(({ source }) => [source].flat().join(''));
}

test('the main journey works under real-time collaboration', async ({
  jupyter,
  model,
  page
}) => {
  await takeJourney(page, await jupyter('collaboration'), model);
});

test('two browsers show one new cell that ran once, also after reconnecting', async ({
  browser,
  jupyter,
  model,
  page
}) => {
  const site = await jupyter('collaboration');
  site.write(NOTEBOOK, notebookOf(['x = 1']));
  const second = await browser.newPage();
  const breaks = [await breakable(page), await breakable(second)];
  const mine = await visit(page, site);
  const chat = await Chat.open(mine);
  model.script(call('execute_cell', { code: COUNTED }), DONE);
  await chat.say('count a run');
  await expect(chat.button('Approve')).toBeVisible();
  const theirs = await visit(second, site);
  expect(await theirs.sources(), 'a proposal is not shared').toEqual(['x = 1']);
  const bothShowOneRun = async () => {
    const ran = { execution_count: 1, outputs: [{ text: 'finished\n' }] };
    for (const sidecell of [mine, theirs]) {
      await expect
        .poll(() => sidecell.cells())
        .toMatchObject([{ source: 'x = 1' }, { source: COUNTED, ...ran }]);
    }
    expect(site.read('runs.txt')).toBe('ran\n');
  };

  await test.step('the other follows, and is not asked', async () => {
    const theirChat = await Chat.open(theirs);
    await expect(theirChat.panel).toContainText('another browser tab');
    await expect(theirChat.button('Approve')).toBeHidden();
    await chat.decide('runs.txt');
    await expect.poll(() => theirs.sources()).toEqual(['x = 1', COUNTED]);
    site.write('go', '');
    await chat.endsWith('Done.');
    expect(results(model, 1)[0]).toContain('finished');
    await bothShowOneRun();
  });

  await test.step('both lose their connections, and one reloads', async () => {
    await Promise.all(breaks.map(breakAll => breakAll()));
    await bothShowOneRun();
    await Chat.open(await visit(page, site));
    await chat.endsWith('Done.');
    await bothShowOneRun();
    await expect.poll(() => savedSources(site)).toEqual(['x = 1', COUNTED]);
  });
  await second.close();
});

test("in a long shared notebook, an edit lasts beside a collaborator's, and impossible ones are refused", async ({
  browser,
  jupyter,
  model,
  page
}) => {
  const site = await jupyter('collaboration');
  site.configure('jupyterlab-sidecell/plugin', UNATTENDED);
  const cells = Array.from({ length: 500 }, (_, index) => ({
    id: `cell-${String(index).padStart(3, '0')}`,
    source: `v${index} = ${index}`,
    metadata: index === 1 ? { editable: false } : {}
  }));
  site.write(NOTEBOOK, notebookOf(cells));
  const second = await browser.newPage();
  const [mine, theirs] = [await visit(page, site), await visit(second, site)];
  const collaborate = async () => {
    await (
      await theirs.notebook()
    ).evaluate(({ context }) => {
      context.model.sharedModel.getCell(3).setSource('v3 = "theirs"');
      context.model.sharedModel.deleteCell(2);
    });
    await expect.poll(() => mine.sources()).toHaveLength(499);
  };
  const edit = (index: number) =>
    call('edit_cell', { cell_id: cells[index].id, replace: 'changed = True' });
  model.script(
    edit(1),
    edit(480),
    after(collaborate, edit(2)),
    call('read_notebook', { cell_ids: [cells[3].id] }),
    DONE
  );

  await mine.ask('edit them');

  const [locked, far, deleted, read] = results(model, 4);
  expect(locked).toMatch(/has locked/);
  expect(far).toContain('changed = True');
  expect(deleted).toMatch(/no cell|deleted/i);
  expect(read).toContain('theirs');

  await page.locator('.jp-Notebook .cm-content').first().click();
  await page.keyboard.press('End');
  await page.keyboard.type(' # by hand');
  await mine.save();
  const wanted = cells.map(({ source }) => source);
  Object.assign(wanted, {
    0: 'v0 = 0 # by hand',
    3: 'v3 = "theirs"',
    480: 'changed = True'
  });
  wanted.splice(2, 1);
  await expect.poll(() => theirs.sources()).toEqual(wanted);
  await expect.poll(() => savedSources(site)).toEqual(wanted);
  await second.close();
  await visit(page, site);
  expect(await mine.sources()).toEqual(wanted);
});
