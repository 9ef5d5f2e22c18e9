import { setUp } from '../../../agent/__tests__/bench';
import { call } from '../../../agent/__tests__/scripted-model';
import { expectedOf } from '../expected-call';

it.each([
  ['execute_cell', { code: 'c = 3' }],
  ['execute_cell', { code: 'c = 3', scratch: true }],
  ['execute_cell', { cell_id: 'c2' }],
  ['edit_cell', { cell_id: 'c1', find: '1', replace: '5', run: true }],
  ['edit_cell', { cell_id: 'c1', cell_type: 'markdown' }],
  ['insert_cell', { source: '# Notes', cell_type: 'markdown' }],
  ['move_cell', { cell_id: 'c2', after: 'top' }],
  ['delete_cells', { cell_ids: ['c1', 'c2'] }]
])('shows a waiting %s %j as it is then asked about', async (name, args) => {
  const { model, notebook, ask, question } = setUp({
    cells: ['a = 1', 'b = 2'],
    settings: { autoApprove: ['read'] }
  });
  const waiting = { id: '1', name, arguments: JSON.stringify(args) };
  const expected = expectedOf(waiting, notebook);
  model.script(call(name, args), 'Done.');
  const turn = ask('Go');
  const asked = await question();
  const { title, code } = asked.amendment.view;
  asked.answer({ choice: 'approve' });
  await turn;
  expect([expected?.title, expected?.code]).toEqual([title, code]);
});
