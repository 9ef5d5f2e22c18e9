import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { EVERYTHING, expect, test } from './fixtures';
import { notebookOf } from './harness/notebook';
import { PYTHON } from './harness/server';

/** IRkernel's kernelspec as this machine has it, which the tests' own server does not look for. */
function findR(): object | undefined {
  const list = ['-m', 'jupyter', 'kernelspec', 'list', '--json'];
  const found = execFileSync(PYTHON, list, { encoding: 'utf8' });
  return JSON.parse(found).kernelspecs.ir?.spec;
}

test.use({ settings: { autoApprove: EVERYTHING } });

test('works in an R notebook, and knows its data frames', async ({
  page,
  server,
  model,
  sidecell
}) => {
  const spec = findR();
  test.skip(!spec && !process.env.CI, 'IRkernel is not installed.');
  server.write(join(server.dataDir, 'kernels/ir/kernel.json'), spec!);
  await page.evaluate(() =>
    window.jupyterapp.serviceManager.kernelspecs.refreshSpecs()
  );
  server.write('notebook.ipynb', {
    ...notebookOf(['sales <- data.frame(month = 1:3, revenue = c(5, NA, 7))']),
    metadata: { kernelspec: { name: 'ir', display_name: 'R', language: 'R' } }
  });
  await sidecell.open();
  await sidecell.runAll();

  const code = 'total <- sum(sales$revenue, na.rm = TRUE)\ntotal';
  model.script(
    {
      calls: [{ name: 'inspect_variables', args: { names: ['sales', '売上'] } }]
    },
    { calls: [{ name: 'execute_cell', args: { code } }] },
    { calls: [{ name: 'inspect_variables', args: {} }] },
    { text: 'The total is 12.' }
  );
  expect((await sidecell.ask('Add up the revenue.')).status).toBe('done');

  const [first, described, , listed] = model.requests;
  expect(first.text).toContain('Write R');
  expect(first.text).toContain(
    'data.frame 3×2: month (integer), revenue (numeric)'
  );
  expect(first.tools).not.toContain('read_dataframe');
  expect(described.last).toContain('revenue (numeric, 1 missing)');
  expect(described.last).toContain('売上');
  expect(listed.text).toContain('total: numeric 12');

  // Inspecting took no execution count, and left no output.
  const cells = await sidecell.cells();
  expect(cells.map(cell => cell.execution_count)).toEqual([1, 2]);
  expect(cells.map(cell => cell.outputs?.length)).toEqual([0, 1]);
});
