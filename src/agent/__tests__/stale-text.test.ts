import { printed } from '../../workspace/__tests__/memory';
import { setUp } from './bench';
import { call } from './scripted-model';

/** Has the model rerun a cell that a Markdown cell quotes, and gives what it is then told. */
async function rerun({ code = {}, text = {}, output = 'n = 140' }) {
  const bench = setUp({
    cells: [
      {
        source: 'count()',
        executionCount: 1,
        outputs: [printed('n = 172')],
        ...code
      },
      { type: 'markdown', source: 'We have n = 172.', ...text }
    ]
  });
  bench.kernel.outputsOf = () => [printed(output)];
  bench.model.script(call('execute_cell', { cell_id: 'c1' }), 'Done.');
  await bench.ask('Run it');
  return { bench, told: bench.model.last() };
}

it('tells the model of a stale figure, and that it is mended', async () => {
  const { bench, told } = await rerun({});
  expect(told).toContain(
    'Markdown with outdated figures: c2 (172 is now 140 in c1)'
  );
  bench.model.script(
    call('edit_cell', { cell_id: 'c2', find: '172', replace: '140' }),
    'Done.'
  );
  await bench.ask('Update the text');
  expect(bench.model.last()).toContain('No cell is stale');
});

it.each([{ code: { private: true } }, { text: { private: true } }])(
  'tells nothing of it with %j',
  async parts => {
    const { bench, told } = await rerun(parts);
    expect(await bench.notebook.staleText()).toHaveLength(1);
    expect(told).not.toMatch(/outdated|172/);
  }
);
