import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { notebookOf } from '../harness/notebook';
import { call, DONE, results } from '../harness/script';
import { expect, NOTEBOOK, test, UNATTENDED, visit } from './fixtures';
import { startGateway } from './hosts';
import { SALES, takeJourney } from './journey';

const PROBE = `import importlib.util, os
print(os.getcwd(), importlib.util.find_spec("jupyterlab_sidecell"))`;

const DRAW = `sales.plot().figure.savefig("plot.png")`;

test('a kernel on a gateway with another disk takes the main journey, and tools say what they cannot reach', async ({
  jupyter,
  machine,
  model,
  page
}) => {
  // The server's folder exists there too, as /home/jovyan does in two containers.
  const disk = {
    hidden: machine.folder('home'),
    elsewhere: machine.folder('empty')
  };
  const gateway = await startGateway(machine, disk);
  const there = machine.folder('gateway');
  writeFileSync(join(there, 'sales.csv'), SALES);
  writeFileSync(join(there, 'only-there.csv'), SALES);
  const site = await jupyter('newest', { args: [`--gateway-url=${gateway}`] });

  const sidecell = await takeJourney(page, site, model);

  const [{ text: prompt }] = model.requests;
  expect(prompt).toContain(`Working folder: ${there}`);
  expect(prompt).toContain('Python 3.10');
  expect(prompt).toContain('The kernel is on another machine');
  await expect
    .poll(
      async () => (await fetch(`${gateway}/api/kernels`)).json(),
      'the clean kernel has gone'
    )
    .toHaveLength(1);

  await sidecell.set(UNATTENDED);
  const steps = [
    [call('read_dataframe', { path: 'sales.csv' }), 'another machine'],
    [call('read_dataframe', { path: 'only-there.csv' }), 'another machine'],
    [call('read_dataframe', { path: 'sales' }), 'revenue'],
    [
      call('export_data', { data: 'sales', path: 'out.csv' }),
      'another machine'
    ],
    [call('execute_cell', { code: PROBE, scratch: true }), `${there} None`],
    [call('execute_cell', { code: DRAW }), '[Image 1]'],
    [call('display_image', { path: 'plot.png' }), 'another machine'],
    [
      call('transform_data', {
        data: 'sales',
        steps: [{ sort: ['revenue'] }],
        variable: 'ordered'
      }),
      'Feb'
    ],
    [call('write_file', { path: 'notes.txt', content: 'kept' }), 'notes.txt'],
    [call('list_files'), 'notes.txt'],
    [
      call('execute_command', { command: 'cat notes.txt' }),
      'the kernel runs elsewhere'
    ]
  ] as const;
  model.script(...steps.map(([reply]) => reply), DONE);
  await sidecell.ask('try the tools');
  expect(results(model, steps.length)).toEqual(
    steps.map(([, text]) => expect.stringContaining(text))
  );
  expect(existsSync(join(disk.elsewhere, 'out.csv'))).toBe(false);
});

test('a kernel on a gateway that shares the disk reaches files by their full paths', async ({
  jupyter,
  machine,
  model,
  page
}) => {
  const gateway = await startGateway(machine);
  const site = await jupyter('newest', { args: [`--gateway-url=${gateway}`] });
  site.configure('jupyterlab-sidecell/plugin', UNATTENDED);
  site.write('sales.csv', SALES);
  site.write(NOTEBOOK, notebookOf(['']));
  const sidecell = await visit(page, site);
  model.script(
    call('read_dataframe', { path: 'sales.csv', variable: 'sales' }),
    call('export_data', { data: 'sales', path: 'out/copy.csv' }),
    call('execute_cell', {
      code: DRAW.replace('plot.png', `${site.root}/plot.png`)
    }),
    call('display_image', { path: 'plot.png' }),
    DONE
  );

  await sidecell.ask('copy the table');

  expect(model.requests[0].text).toContain(`Notebook's folder: ${site.root}`);
  expect((await sidecell.sources())[0]).toContain(`${site.root}/sales.csv`);
  expect(site.read('out/copy.csv')).toBe(SALES);
  expect(results(model, 1)[0]).toContain('is shown to the user');
});
