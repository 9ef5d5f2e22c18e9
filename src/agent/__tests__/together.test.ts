import { setUp } from './bench';
import { all, call } from './scripted-model';

const ASKING = { cells: ['a', 'b'], settings: { autoApprove: ['read'] } };
const run = code => call('execute_cell', { code });

it('approves the calls of one reply together, and asks again for the next reply', async () => {
  const { model, ask, question, kernel } = setUp(ASKING);
  model.script(
    all(run('one'), call('read_notebook', {}), run('two'), run('three')),
    run('four'),
    'Done.'
  );
  const turn = ask('Go');
  const first = await question();
  expect(first.later).toHaveLength(2);
  first.answer({ choice: 'approve-all' });
  const second = await question();
  expect(kernel.ran).toEqual(['one', 'two', 'three']);
  second.answer({ choice: 'reject', reason: '' });
  await turn;
});

it('counts the loading of a table among them, but not its preview', async () => {
  const { model, ask, question } = setUp(ASKING);
  const read = args => call('read_dataframe', { path: 'a.csv', ...args });
  model.script(all(run('one'), read({}), read({ variable: 'df' })), 'Done.');
  const turn = ask('Go');
  const { later, answer } = await question();
  answer({ choice: 'reject', reason: '' });
  await turn;
  expect(later.map(it => JSON.parse(it.arguments).variable)).toEqual(['df']);
});

it.each([
  ['needs a warning', call('run_notebook', { restart: true }), {}],
  ['the administrator has locked', run('two'), { alwaysAsk: ['execute'] }]
])('still asks about a later call that %s', async (_, later, policy) => {
  const { model, ask, question, statuses, kernel } = setUp({
    settings: { autoApprove: [] },
    policy
  });
  kernel.variables = { mine: 'int 1' };
  model.script(all(call('insert_cell', { source: 'one' }), later), 'Done.');
  const turn = ask('Go');
  (await question()).answer({ choice: 'approve-all' });
  (await question()).answer({ choice: 'reject', reason: '' });
  await turn;
  expect(statuses()).toEqual(['ok', 'rejected']);
});

it.each([
  call('edit_cell', { cell_id: 'c1', replace: 'A' }),
  call('execute_cell', { cell_id: 'c1' })
])('knows for how long the cell of a proposal is edited', async reply => {
  const { model, ask, question, notebook } = setUp(ASKING);
  model.script(reply, 'Done.');
  const turn = ask('Go');
  const { amendment, answer } = await question();
  const outdatedBy = (id, source) => {
    notebook.cell(id).source = source;
    amendment.compareWith(notebook.cells(), undefined);
    return amendment.outdated;
  };
  expect([
    outdatedBy('c2', 'B'),
    outdatedBy('c1', 'mine'),
    outdatedBy('c1', 'a')
  ]).toEqual([false, true, false]);
  answer({ choice: 'approve' });
  await turn;
});
