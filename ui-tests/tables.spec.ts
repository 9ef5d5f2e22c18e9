import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { EVERYTHING, expect, test } from './fixtures';

const UNTIDY = join(__dirname, '../examples/untidy/bakery.csv');

test.use({ settings: { autoApprove: EVERYTHING } });

const reading = (args: Record<string, unknown>) => ({
  calls: [{ name: 'read_dataframe', args }]
});

test('an untidy file beside the notebook is previewed, loaded and described', async ({
  model,
  server,
  sidecell
}) => {
  const path = 'q3/report.ipynb';
  await sidecell.openNotebook([''], { path });
  await writeFile(join(server.root, 'q3/bakery.csv'), await readFile(UNTIDY));
  model.script(
    reading({ path: 'bakery.csv' }),
    reading({ path: 'df' }),
    reading({ path: 'bakery.csv', variable: 'df' }),
    reading({ path: 'df.drop(0, inplace=True)' }),
    reading({ path: 'df' }),
    { text: 'Loaded.' }
  );

  await sidecell.ask('Load bakery.csv', { path });

  const [preview, unloaded, loaded, expression, described] = model.requests
    .slice(1)
    .map(request => request.last);
  expect(preview).toContain('q3/bakery.csv');
  expect(preview).toContain('Dresden Süd,01069,2025-01-31,4210.0,15998.0,2.4');
  expect(unloaded).toContain('no variable named df');
  expect(loaded).toMatch(/9 rows × 6 columns.*Cell \w+ ran/s);
  expect(expression).toContain('does not exist');
  expect(described).toContain('9 rows × 6 columns');
  expect(await sidecell.sources(path)).toEqual([
    expect.stringMatching(/pd\.read_csv\(\s*"bakery\.csv"/)
  ]);
});

test('a folder is loaded for Polars, and a database is described', async ({
  model,
  server,
  sidecell
}) => {
  const path = 'q4/report.ipynb';
  const connect = [
    'import sqlite3, polars as pl',
    'con = sqlite3.connect("shop.db")',
    'con.execute("create table shops (id integer primary key, town text)");',
    'con.execute("create table staff (shop integer references shops (id))");'
  ].join('\n');
  await sidecell.openNotebook([''], { path });
  const raw = join(server.root, 'q4/raw');
  await mkdir(raw);
  await writeFile(join(raw, 'm1.csv'), 'Item,Price (£)\nTea,1.5\n', 'latin1');
  await writeFile(join(raw, 'm2.csv'), 'Item,Price (£)\nJam,2\n', 'latin1');
  model.script(
    { calls: [{ name: 'execute_cell', args: { code: connect } }] },
    reading({ path: 'raw', variable: 'prices' }),
    reading({ path: 'con' }),
    { text: 'Loaded.' },
    { text: 'Seen.' }
  );

  await sidecell.ask('Load the prices', { path });
  await sidecell.ask('What is in shop.db?', { path });

  const [, ran, loaded, connection, named] = model.requests.map(it => it.last);
  expect(ran).toContain('2 tables: shops, staff');
  expect(loaded).toMatch(/Polars DataFrame, 2 rows.*Price \(£\) \(Float64\)/s);
  expect(connection).toContain('staff (0 rows): shop INTEGER → shops(id)');
  expect(named).toMatch(/town TEXT.*sqlite3\.connect\("shop\.db"\)/s);
  expect((await sidecell.sources(path)).at(-1)).toContain('.glob("*.csv")');
});
