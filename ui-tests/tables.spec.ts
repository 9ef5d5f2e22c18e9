import { readFile, writeFile } from 'node:fs/promises';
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
