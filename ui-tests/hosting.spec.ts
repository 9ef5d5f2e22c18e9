import { EVERYTHING, expect, test } from './fixtures';
import { notebookOf } from './harness/notebook';
import { call, DONE, results } from './harness/script';

const BASE_URL = '/user/a%40example.org/';

test.use({
  settings: { autoApprove: EVERYTHING },
  setup: { config: { ServerApp: { base_url: BASE_URL } } }
});

test("behind a hub's prefix, a task works in each notebook's own folder and outlasts a reload", async ({
  page,
  model,
  server,
  sidecell
}) => {
  const path = '100% 売上/main.ipynb';
  server.write('.jupyter/rules/style.md', 'Prefer short names.');
  server.write('100% 売上/q3/data.csv', 'month,revenue\njuly,12\n');
  server.write('100% 売上/q3/report.ipynb', notebookOf(['import csv']));
  const strays: string[] = [];
  page.on('response', response => {
    const { pathname } = new URL(response.url());
    const failed = pathname.includes('/sidecell/') && !response.ok();
    if (
      failed ||
      (pathname.startsWith('/') && !pathname.startsWith(BASE_URL))
    ) {
      strays.push(`${response.status()} ${pathname}`);
    }
  });
  await sidecell.openNotebook([], { path, kernel: false });
  model.script(
    call('execute_cell', {
      code: 'print(open("data.csv").read())',
      notebook: 'q3/report.ipynb'
    }),
    call('read_file', { path: 'q3/data.csv' }),
    { text: 'July brought 12.' }
  );

  await sidecell.ask('Read the data');

  expect(model.requests[0].text).toContain('Prefer short names.');
  const [byCode, byTool] = results(model, 2);
  expect(byCode).toContain('july,12');
  expect(byTool).toMatch(/q3\/data\.csv[^]*july,12/);
  expect(await (await server.fetch('api/sessions')).json()).toMatchObject([
    { path: '100% 売上/q3/report.ipynb', type: 'notebook' }
  ]);
  await sidecell.reload(path);
  model.script(DONE);
  await sidecell.ask('Thanks', { path });
  expect(model.requests.at(-1)?.text).toContain('July brought 12.');
  expect(strays).toEqual([]);
});
