import { EVERYTHING, expect, test } from './fixtures';

const SALES = `import pandas as pd
stats = "mine"
sales = pd.DataFrame({
    "region": ["N", "=S"] * 4,
    "unit price": [2.0, 3.5, 2.5, None, 3.0, 4.5, 2.0, 5.0],
    "qty": [3, 1, 4, 1, 5, 9, 2, 6],
})
open("towns.csv", "wb").write("miasto;n\\nŁódź;1\\nGdańsk;2\\n".encode("cp1250"))`;

test.use({ settings: { autoApprove: EVERYTHING } });

test('the analysis tools work on live data, and leave plain cells', async ({
  model,
  server,
  sidecell
}) => {
  const call = (name: string, args: Record<string, unknown>) => ({
    calls: [{ name, args }]
  });
  const steps = [
    { drop_missing: [] },
    { derive: { total: '`unit price` * qty' } }
  ];
  const chart = { data: 'paid', chart_type: 'bar' };
  model.script(
    call('transform_data', { data: 'sales', steps, variable: 'paid' }),
    call('create_visualization', { ...chart, options: { x: 'regoin' } }),
    call('create_visualization', {
      ...chart,
      options: JSON.stringify({ x: 'region', y: 'total' })
    }),
    call('export_data', { data: 'paid', path: 'out/paid.csv' }),
    call('read_dataframe', { path: 'towns.csv', variable: 'towns' }),
    call('read_file', { path: 'towns.csv' }),
    { text: 'Exported.' },
    call('profile_data', { data: 'sales' }),
    call('statistical_test', {
      data: 'paid',
      test: 'welch_t',
      columns: ['total'],
      options: { by: 'region' }
    }),
    { text: 'Tested.' }
  );
  await sidecell.openNotebook([SALES], { path: 'q3/sales.ipynb' });
  await sidecell.runAll();

  expect((await sidecell.ask('Chart and export the totals.')).status).toBe(
    'done'
  );
  expect(
    (await sidecell.ask('Do regions differ?', { mode: 'analysis' })).status
  ).toBe('done');

  const { text } = model.requests.at(-1)!;
  expect(text).toContain('Rows before: 8\nRows after, in paid: 7');
  expect(text).toContain('Nearest: "region"');
  expect(text).toContain('Rows with the same region are drawn as their mean');
  expect(text).toContain('8 rows, 3 columns');
  // In R: t.test(c(3.5, 40.5, 30), c(6, 10, 15, 4))
  expect(text).toContain('Welch t-test: t = 1.41187');
  expect(model.requests[3].images).toHaveLength(1);
  expect(server.read('q3/out/paid.csv')).toContain("'=S,4.5,9,40.5");
  expect(text).toContain('3 values in "region"');
  expect(text).toContain('The encoding cp1250 is a guess.');
  expect(text).toMatch(/Łódź +1/);
  expect(text).toContain('Łódź;1');

  const cells = await sidecell.cells('q3/sales.ipynb');
  expect(cells).toHaveLength(6);
  expect(cells.map(cell => cell.source).join()).not.toMatch(/sidecell/i);
  expect(JSON.stringify(cells)).not.toMatch(/stderr|traceback/);
});
