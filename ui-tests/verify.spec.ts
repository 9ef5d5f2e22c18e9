import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Locator, Page } from '@playwright/test';
import { EVERYTHING, expect, NO_PROFILE, test } from './fixtures';
import { Chat } from './harness/chat';
import { call, DONE, results } from './harness/script';
import { JupyterServer } from './harness/server';
import { allowWhereUnconfinable, statuses, verify } from './harness/verify';

const FOREVER = 'import threading; threading.Event().wait()';

function toolbarButton(page: Page): Locator {
  return page.locator('.jp-sidecell-verify-item:visible jp-button');
}

async function kernelCount(server: JupyterServer): Promise<number> {
  return (await (await server.fetch('api/kernels')).json()).length;
}

test.beforeEach(({ page }) => allowWhereUnconfinable(page));

test.describe('without a model', () => {
  test.use({ setup: NO_PROFILE });

  test("a clean run finds what works only in the user's kernel, and touches nothing", async ({
    page,
    server,
    sidecell
  }) => {
    const path = 'work/sales.ipynb';
    const plot =
      'plt.figure(figsize=(3, 2))\nplt.bar(["north", "south"], totals);';
    server.write('work/north.txt', '120');
    await sidecell.openNotebook(
      [
        { cell_type: 'markdown', source: '# Sales' },
        'import matplotlib.pyplot as plt\ntotals = [int(open("north.txt").read()), 80]',
        'rate = 0.2\ntotals[1] += 60',
        'print("Regions:", len(totals))\nprint("Total:", sum(totals))',
        plot,
        'tax = sum(totals) * rate',
        '%time print(object())\nplt.plot([1, 2]);',
        '%config InlineBackend.figure_format = "svg"\nplt.plot([2, 1]);',
        {
          source: 'raise KeyError(1)',
          metadata: { tags: ['raises-exception'] }
        }
      ],
      { path }
    );
    await sidecell.runAll();
    const button = toolbarButton(page);
    const notebook = await sidecell.notebook(path);

    await button.click();
    await expect(button).toHaveText('Ran: 1 varies');
    await notebook.evaluate(it => it.model!.sharedModel.deleteCell(2));
    await expect(button).toHaveText('Verify');

    await sidecell.save(path);
    const before = await sidecell.cells(path);
    const verdict = await verify(sidecell);
    expect(await kernelCount(server)).toBe(1);
    expect(verdict).toEqual({
      ok: false,
      cells: Object.entries({
        c1: 'same',
        c3: 'different',
        c4: 'different',
        c5: 'error',
        c6: 'varies',
        c7: 'same',
        c8: 'same'
      }).map(([id, status]) => ({ id, status }))
    });
    expect(await sidecell.cells(path)).toEqual(before);
    expect(await notebook.evaluate(it => it.context.model.dirty)).toBe(false);
    await expect(sidecell.panel).toBeHidden();

    await expect(button).toHaveText('1 failed, 2 differ');
    await button.click();
    const row = (name: string) =>
      page.getByRole('listitem', { name, exact: true });
    await expect(row('Cell [3]').locator('del')).toHaveText('Total: 260');
    await expect(row('Cell [3]').locator('ins')).toHaveText('Total: 200');
    await expect(row('Cell [3]').locator('mark')).toHaveText(['260', '200']);
    await expect(row('Cell [4]').getByRole('img')).toHaveCount(2);
    await expect(row('Cell [5]')).toContainText("name 'rate' is not defined");
    await row('Cell [5]').getByRole('button', { name: 'Cell [5]' }).click();
    await expect
      .poll(() => notebook.evaluate(it => it.content.activeCell?.model.id))
      .toBe('c5');
  });

  test("it leaves the user's files alone, and finds hidden state that nothing prints", async ({
    page,
    server,
    sidecell
  }) => {
    const path = 'work/shop.ipynb';
    const notes = join(server.root, 'work/notes.txt');
    server.write('data/sales.csv', ['n', ...Array(103).keys()].join('\n'));
    mkdirSync(join(server.configDir, 'db'));
    await sidecell.openNotebook(
      [
        `import duckdb, pandas as pd\ndb = duckdb.connect("${server.configDir}/db/shop.duckdb")\ndf = pd.read_csv("../data/sales.csv")`,
        'df.loc[50, "n"] = 0',
        `db.sql("CREATE OR REPLACE TABLE t AS FROM range(3)")\ndb.sql("COPY (SELECT 1) TO 'labels.csv'")\nopen("${notes}", "w").close()`,
        'df',
        'doubled = df * 2',
        'db.sql("INSERT INTO t FROM range(100); CHECKPOINT")'
      ],
      { path }
    );
    await sidecell.runAll();
    const files = ['work/labels.csv', notes];
    files.forEach(file => server.write(file, 'by hand'));
    const database = server.read(join(server.configDir, 'db/shop.duckdb'));
    expect(statuses(await verify(sidecell))).toEqual(Array(6).fill('same'));

    const notebook = await sidecell.notebook(path);
    await notebook.evaluate(it => it.model!.sharedModel.deleteCell(1));
    expect(statuses(await verify(sidecell))).toEqual([
      'same',
      'same',
      'different',
      'different',
      'same'
    ]);
    expect(files.map(file => server.read(file))).toEqual([
      'by hand',
      'by hand'
    ]);
    expect(
      server.read(join(server.configDir, 'db/shop.duckdb')) === database
    ).toBe(true);
    await toolbarButton(page).click();
    await expect(
      page.getByRole('listitem', { name: 'Cell [5]', exact: true })
    ).toContainText('doubled: the clean kernel has other values in n');
  });

  test('it asks before outside effects, and its kernel ends however the run does', async ({
    page,
    server,
    sidecell
  }) => {
    const open = (path: string, cells: string[]) =>
      sidecell.openNotebook(cells, { path, kernel: false });
    const button = toolbarButton(page);
    const dialog = page.getByRole('dialog');

    const outside = join(server.configDir, 'a.txt');
    await open('crash.ipynb', [
      `open("${outside}", "w").write("a")`,
      'input()',
      'import os; os._exit(1)',
      '1'
    ]);
    const declined = verify(sidecell);
    await expect(dialog).toContainText(
      'Cell 1 from the top was stopped from changing a file.'
    );
    await expect(dialog).toContainText(outside);
    await dialog.getByRole('button', { name: 'Cancel' }).click();
    expect(statuses(await declined)).toEqual(Array(4).fill('not-run'));
    expect(() => server.read(outside)).toThrow();
    const crashed = verify(sidecell);
    await dialog.getByRole('button', { name: 'Allow' }).click();
    expect(statuses(await crashed)).toEqual([
      'not-compared',
      'error',
      'error',
      'not-run'
    ]);
    expect(server.read(outside)).toBe('a');
    expect(await kernelCount(server)).toBe(0);

    await open('slow.ipynb', ['1', FOREVER, '2']);
    const stopped = verify(sidecell);
    await expect(button).toHaveText('Verifying 1/3');
    await button.click();
    expect(statuses(await stopped)).toEqual([
      'not-compared',
      'not-run',
      'not-run'
    ]);
    expect(await kernelCount(server)).toBe(0);

    const closed = verify(sidecell);
    await expect(button).toHaveText('Verifying 1/3');
    await (await sidecell.notebook('slow.ipynb')).evaluate(it => it.dispose());
    expect((await closed).ok).toBe(false);
    expect(await kernelCount(server)).toBe(0);
    await expect(verify(sidecell, 'absent.ipynb')).rejects.toThrow(
      'There is no notebook at absent.ipynb'
    );

    await sidecell.open('slow.ipynb', { kernel: false });
    await button.click();
    await expect(button).toHaveText('Verifying 1/3');
    expect(await kernelCount(server)).toBe(1);
    await page.close();
    await expect.poll(() => kernelCount(server)).toBe(0);
  });
});

test.describe('with a model', () => {
  test.use({ settings: { autoApprove: EVERYTHING } });

  test('it is offered after a turn, a failure can be fixed, and a setting makes it automatic', async ({
    model,
    page,
    sidecell
  }) => {
    await sidecell.openNotebook(['x = 1']);
    const chat = await Chat.open(sidecell);
    const button = toolbarButton(page);
    model.script(call('insert_cell', { source: 'y = hidden + 1' }), DONE);
    await sidecell.ask('Add a cell');
    await chat.button('Verify').click();
    await expect(chat.button('Verify')).toBeHidden();
    await expect(button).toHaveText('1 failed');

    await sidecell.set({ verifyAfterTurn: 'automatic' });
    await button.click();
    model.script(call('edit_cell', { cell_id: 'c0', replace: 'hidden = 1' }), {
      text: 'Fixed.'
    });
    await page.getByRole('button', { name: 'Fix this' }).click();
    await chat.endsWith('Fixed.');
    expect(model.requests.at(-1)?.text).toContain(
      "NameError: name 'hidden' is not defined"
    );
    await expect(
      page.getByRole('heading', { name: 'Ran: 2 not compared', exact: true })
    ).toBeVisible();

    model.script(call('insert_cell', { source: '!echo hi' }), DONE);
    await sidecell.ask('Add a command');
    await expect(chat.button('Verify')).toBeVisible();

    model.script(call('run_notebook', { scope: 'verify' }), DONE);
    const turn = sidecell.ask('Verify');
    await expect(chat.card('in a clean kernel')).toContainText(
      'Cell 3 from the top was stopped from running a program.'
    );
    await chat.button('Allow and verify').click();
    await turn;
    expect(results(model, 1)[0]).toContain('Code cells: 3 not-compared.');
    await expect(chat.button('Verify')).toBeHidden();
  });
});
