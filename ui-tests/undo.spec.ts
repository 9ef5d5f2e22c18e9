import { EVERYTHING, expect, test } from './fixtures';
import { call, DONE, results } from './harness/script';

test.use({ settings: { autoApprove: EVERYTHING } });

const SALES = `import pandas as pd
df = pd.DataFrame({
    "region": ["N", "S"] * 5000,
    "price": ["2.5"] * 9963 + ["n/a"] * 37,
    "cost": 2.0,
})
same = df
df.shape`;

const CLEAN = `df["price"] = pd.to_numeric(df["price"], errors="coerce")
df["margin"] = df["price"] - df["cost"]`;

const JOIN = `regions = pd.DataFrame({"region": ["N", "N", "S"], "rep": list("abc")})
df = df.merge(regions)`;

const UNTRUSTED = {
  output_type: 'display_data',
  metadata: {},
  data: { 'text/html': '<b onclick="alert(1)">from the file</b>' }
};

const scratch = (code: string) => call('execute_cell', { code, scratch: true });

test('a turn is undone and redone down to the variables, also after a reload', async ({
  model,
  page,
  server,
  sidecell
}) => {
  const { panel } = sidecell;
  const stored = { metadata: { tags: ['keep'] } };
  await sidecell.openNotebook([
    SALES,
    { ...stored, source: 'print("counted")\nlen(df)' },
    { ...stored, source: '## Notes', cell_type: 'markdown' },
    'total = 1\ntotal'
  ]);
  server.write('notes.txt', 'old\n');
  await sidecell.runAll();
  const before = await sidecell.cells();
  model.script(
    call('delete_cells', { cell_ids: ['c1', 'c2'] }),
    call('edit_cell', {
      cell_id: 'c3',
      replace: 'total = 2\ntotal',
      run: true
    }),
    call('move_cell', { cell_id: 'c3', after: 'top' }),
    call('edit_file', { path: 'notes.txt', find: 'old', replace: 'new' }),
    call('create_notebook', { path: 'extra.ipynb' }),
    call('insert_cell', { source: '1 + 1', notebook: 'extra.ipynb' }),
    call('execute_cell', { code: CLEAN }),
    call('execute_cell', { code: JOIN }),
    DONE
  );
  await sidecell.ask('Clean the prices, and add who sold what.');
  expect(results(model, 2)[0]).toMatch(/price: text → float, 37 new missing/);
  const changes = panel.getByRole('list', { name: 'Data changes' });
  await expect(changes.first()).toContainText('37 new missing');
  await expect(changes.last()).toContainText(
    'Warning: df: 10,000 → 15,000 rows (multiplied by the join)'
  );
  const after = await sidecell.cells();

  await sidecell.autosaved();
  // Its kernel may set metadata after the save, so it need not be clean.
  await expect.poll(() => server.read('extra.ipynb')).toContain('1 + 1');
  await sidecell.reload();
  await sidecell.command('sidecell:undo');
  expect(await sidecell.cells()).toEqual(before);
  expect(server.read('notes.txt')).toBe('old\n');
  expect((await server.fetch('api/contents/extra.ipynb')).status).toBe(404);
  await expect(
    page.locator('.jp-OutputArea').getByText('counted')
  ).toBeVisible();

  await panel.getByRole('button', { name: 'Redo' }).click();
  await expect(panel.getByRole('group', { name: 'Redone' })).toBeVisible();
  expect(await sidecell.cells()).toEqual(after);
  expect(await sidecell.sources('extra.ipynb')).toEqual(['1 + 1']);

  await sidecell.command('sidecell:undo');
  model.script(
    scratch(
      'print(df is same, df.shape, df.price.iloc[-1], total, "regions" in dir())'
    ),
    DONE
  );
  await sidecell.ask('What is there now?');
  expect(results(model, 1)[0]).toContain('True (10000, 3) n/a 1 False');
  expect(model.requests.at(-1)?.text).toContain('The user has undone');
});

test('undo first shows conflicts and what cannot come back', async ({
  model,
  page,
  sidecell
}) => {
  const { panel } = sidecell;
  await sidecell.openNotebook([
    'import itertools\nids = itertools.count()',
    'rate = 0.1',
    'print(next(ids), rate)',
    { source: 'pass', outputs: [UNTRUSTED] }
  ]);
  await sidecell.startCell(0);
  await sidecell.startCell(1);
  model.script(
    call('insert_cell', { source: '# Rates', cell_type: 'markdown' }),
    call('edit_cell', { cell_id: 'c1', replace: 'rate = 0.2', run: true }),
    call('execute_cell', { cell_id: 'c3' }),
    call('execute_cell', { code: 'first = next(ids)' }),
    DONE
  );
  await sidecell.ask('Raise the rate.');
  const notebook = await sidecell.notebook();
  await notebook.evaluate(({ model }) =>
    model?.cells.get(1).sharedModel.setSource('rate = 0.25')
  );
  await sidecell.startCell(1);

  const card = panel.getByRole('group', { name: 'Add a Markdown cell' });
  await card.getByRole('button', { name: 'Restore to here' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('listitem')).toContainText('ids');
  const cell = dialog.getByRole('group', { name: 'changed this cell' });
  await expect(cell).toContainText(/rate = 0.25.*rate = 0.1/);
  await dialog
    .getByRole('group', { name: 'variable rate' })
    .getByRole('radio', { name: 'Restore' })
    .check();
  await dialog.getByRole('button', { name: 'Undo', exact: true }).click();

  const report = panel.getByRole('group', { name: 'Undone' });
  await expect(report).toContainText(/Your version was kept.*: 1 cell/);
  await expect(report).toContainText('Not restored:ids');
  await sidecell.startCell(2);
  const outputs = page.locator('.jp-OutputArea-output');
  await expect(outputs).toHaveText(['1 0.1', 'from the file']);
  await expect(outputs.locator('[onclick]')).toHaveCount(0);
  expect((await sidecell.sources()).slice(1)).toEqual([
    'rate = 0.25',
    'print(next(ids), rate)',
    'pass',
    '# Rates'
  ]);
});

test('code that waits behind a cell is undone, with its generator, and its file is named', async ({
  model,
  page,
  server,
  sidecell
}) => {
  const { panel } = sidecell;
  await sidecell.openNotebook([
    `import os, time, numpy as np, pandas as pd
rng = np.random.default_rng(0)
df = pd.DataFrame({"price": [1.0, 2.0]})
6 * 7`,
    'while not os.path.exists("go"): time.sleep(0.05)\nmine = 1',
    'df["note"] = "mine"'
  ]);
  await sidecell.startCell(0);
  await expect(page.locator('.jp-OutputArea').getByText('42')).toBeVisible();
  await sidecell.startCell(1);
  const code = `df["price"] *= 100
noise = rng.normal()
pd.set_option("display.width", 5)
df.to_csv("out.csv")`;
  model.script(
    call('execute_cell', { code }),
    scratch('helper = mine = 5\nhelper'),
    DONE
  );
  const turn = sidecell.ask('Use cents.');
  await expect(panel.getByText('Waiting for the kernel')).toBeVisible();
  server.write('go', '');
  await turn;
  await sidecell.startCell(2);

  await panel.getByRole('button', { name: 'Undo this turn' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('listitem')).toHaveText([/^out.csv/]);
  await expect(
    dialog.getByRole('group', { name: 'variable df' })
  ).toContainText('not taken out of it: price: 2 values changed');
  await dialog.getByRole('button', { name: 'Undo', exact: true }).click();
  await expect(panel.getByRole('group', { name: 'Undone' })).toContainText(
    'pd.options[display.width], rng, noise'
  );

  model.script(
    scratch(
      'print(rng.normal() == np.random.default_rng(0).normal(), mine, _, "helper" in dir(), pd.options.display.width)'
    ),
    DONE
  );
  await sidecell.ask('What is there now?');
  expect(results(model, 1)[0]).toContain('True 1 42 False 80');
});
