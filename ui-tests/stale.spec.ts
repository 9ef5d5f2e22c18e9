import { EVERYTHING, expect, test } from './fixtures';
import { call, DONE, results } from './harness/script';

test.use({ settings: { autoApprove: EVERYTHING } });

test('stale cells are marked as the user works, and run from the menu', async ({
  page,
  sidecell
}) => {
  await sidecell.openNotebook([
    'import pandas as pd',
    'df = pd.DataFrame({"price": [1, 2]})',
    'df["price"] *= 2',
    'print(df["price"].sum())',
    'print("unrelated")'
  ]);
  const cells = page.locator('.jp-Notebook .jp-Cell');
  const marks = page.locator('.jp-sidecell-mark-stale');
  const tooltips = () =>
    marks.evaluateAll(all => all.map(it => (it as HTMLElement).title));
  await sidecell.runAll();
  const notebook = await sidecell.notebook();
  const statuses = await notebook.evaluateHandle(({ sessionContext }) => {
    const seen: string[] = [];
    sessionContext.statusChanged.connect((_, status) => seen.push(status));
    return seen;
  });

  await cells.nth(2).locator('.cm-content').click();
  await page.keyboard.press('End');
  await page.keyboard.type('0');

  await expect
    .poll(tooltips)
    .toEqual([
      'Stale: edited since it ran.',
      'Stale: df comes from cell [3] and is out of date.'
    ]);
  expect(await statuses.jsonValue()).not.toContain('busy');
  await expect(sidecell.panel.locator('textarea')).toHaveCount(0);

  await sidecell.save();
  await sidecell.set({ staleMarks: false });
  await expect(marks).toHaveCount(0);
  await sidecell.set({ staleMarks: true });
  await expect(marks).toHaveCount(2);
  expect(await notebook.evaluate(it => it.context.model.dirty)).toBe(false);

  await page.menu.clickMenuItem('Run>Run Stale Cells');
  await expect(cells.nth(3).locator('.jp-OutputArea-output')).toHaveText('60');
  await expect(marks).toHaveCount(0);
  const counts = (await sidecell.cells()).map(cell => cell.execution_count);
  expect(counts).toEqual([1, 6, 7, 8, 5]);

  await notebook.evaluate(({ context }) =>
    context.model.sharedModel.deleteCell(0)
  );
  await expect.poll(tooltips).toEqual(['No cell above defines pd.']);
});

test('marks follow what runs really change, and stale cells are run from the right values', async ({
  page,
  model,
  sidecell
}) => {
  await sidecell.openNotebook([
    'import duckdb, numpy as np, pandas as pd\ndef add_tax(table, rate):\n    table["price"] *= 1 + rate\n    return len(table)',
    'df = pd.DataFrame({"price": [100.0]})',
    'add_tax(df, 0.1);',
    'print(duckdb.sql("from df").fetchall()[0][0])',
    'rng = np.random.default_rng(0)',
    'first = rng.integers(1000, size=1)',
    'print(rng.integers(1000))',
    'other = pd.DataFrame({"price": [100.0]})',
    'rows = add_tax(other, 0.1)',
    'print(other.price[0])'
  ]);
  const notebook = await sidecell.notebook();
  const cells = page.locator('.jp-Notebook .jp-Cell');
  const marked = () =>
    notebook.evaluate(({ content }) =>
      content.widgets.flatMap((cell, at) =>
        cell.node.querySelector('.jp-sidecell-mark-stale') ? at : []
      )
    );
  const edit = (at: number, source: string) =>
    notebook.evaluate(
      ({ model }, [at, source]) =>
        model!.sharedModel.cells[at].setSource(source),
      [at, source] as const
    );
  const printed = async (at: number) =>
    Number((await sidecell.cells())[at].outputs?.[0].text);
  await sidecell.runAll();

  await test.step('runs from before Sidecell was used', async () => {
    await edit(5, 'first = rng.integers(1000, size=2)');
    await edit(8, 'rows = add_tax(other, 0.2)');
    await sidecell.command('sidecell:run-stale');
    // The third number that this seed gives.
    expect([await printed(6), await printed(9)]).toEqual([511, 120]);
    await expect.poll(marked).toEqual([]);
  });

  await test.step("the agent's runs", async () => {
    await sidecell.runAll();
    await edit(2, 'add_tax(df, 0.2);');
    await expect.poll(marked).toEqual([2, 3]);
    model.script(call('run_notebook', { scope: 'stale' }), DONE);
    await sidecell.ask('Run the stale cells');
    expect(await printed(3)).toBe(120);
    await expect.poll(marked).toEqual([]);
  });

  await test.step("the user's second run of a cell", async () => {
    await sidecell.startCell(2);
    await expect.poll(marked).toEqual([2, 3]);
    await expect(
      cells.nth(2).locator('.jp-sidecell-mark-stale')
    ).toHaveAttribute(
      'title',
      'Stale: it had df as its own earlier run had changed it.'
    );
  });
});

test('a private cell is hidden by one click, through every tool', async ({
  page,
  model,
  sidecell
}) => {
  await sidecell.openNotebook([
    'import pandas as pd\nrate = 2\ndb_password = "hunter4710"',
    'pay = pd.DataFrame({"c4711": [4712]})\ndef check():\n    raise ValueError(4713)\npay',
    'print(rate * 21)'
  ]);
  await sidecell.runAll();
  await sidecell.save();
  const cell = page.locator('.jp-Notebook .jp-Cell').nth(1);
  await cell.locator('.cm-content').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Hide Cell from Sidecell' }).click();
  await expect(cell.getByRole('img', { name: /^Private/ })).toBeVisible();
  const calls = [
    call('read_file', { path: 'notebook.ipynb' }),
    call('search_files', { pattern: 'DataFrame|password' }),
    call('read_notebook'),
    call('inspect_variables', { names: ['pay', 'rate'] }),
    call('read_dataframe', { path: 'pay' }),
    call('run_notebook'),
    call('execute_cell', { code: 'check()' }),
    call('edit_cell', { cell_id: 'c0', find: 'rate = 2', replace: 'rate = 3' })
  ];
  model.script(...calls, DONE);

  await sidecell.ask('Look around');

  const sent = model.requests.at(-1)?.text;
  expect(sent).toContain('pay: private');
  expect(sent).not.toMatch(/\b(hunter|c)?471\d\b/);
  expect(results(model, 2)[0]).toContain('ValueError: (private)');
  expect(sent).toContain(
    'Stale cells: c0 (edited since it ran); c2 (rate from c0)'
  );
  expect((await sidecell.sources())[0]).toContain('"hunter4710"');
});

test('an edited module is noticed, reloaded in one step, and goes with a message', async ({
  page,
  model,
  server,
  sidecell
}) => {
  server.write('helpers.py', 'def rows():\n    return 172\n');
  await sidecell.openNotebook([
    'from helpers import rows',
    'print(rows())',
    'print("unrelated")'
  ]);
  await sidecell.runAll();
  model.script(
    call('edit_file', { path: 'helpers.py', find: '172', replace: '140' }),
    call('run_notebook', { scope: 'stale' }),
    call('execute_cell', { code: '!exit 37', scratch: true }),
    DONE
  );
  await sidecell.ask('Drop the duplicates');
  expect(model.requests[1].last).toContain('old code of helpers.py');
  const [, rerun, command] = results(model, 3);
  expect(rerun).toMatch(/Reloaded helpers.py. 2 of 2 [^]*140/);
  expect(command).toContain('exit status 37');

  await sidecell.command('docmanager:open', { path: 'helpers.py' });
  await page.locator('.jp-FileEditor .cm-line').nth(1).click();
  await page.keyboard.press('End');
  await page.keyboard.type('0');
  await page.keyboard.press('Shift+Home');
  await sidecell.command('docmanager:save');
  const marks = page.locator('.jp-sidecell-mark-stale');
  await expect(marks).toHaveCount(2);
  model.script(DONE);
  await sidecell.command('sidecell:open');
  const box = sidecell.panel.locator('.jp-sidecell-composer textarea');
  await box.fill('Explain this');
  await box.press('Enter');
  await expect
    .poll(() => model.requests.at(-1)?.last)
    .toMatch(/selected, from line 2:\nreturn 1400/);

  await sidecell.command('docmanager:open', { path: 'notebook.ipynb' });
  await sidecell.command('sidecell:run-stale');
  await expect(page.locator('.jp-OutputArea-output').first()).toHaveText(
    '1400'
  );
  await expect(marks).toHaveCount(0);
});
