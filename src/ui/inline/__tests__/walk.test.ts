import { setUp } from '../../../agent/__tests__/bench';
import { all, call } from '../../../agent/__tests__/scripted-model';
import { Walk } from '../walk';

const edit = (id, replace) => call('edit_cell', { cell_id: id, replace });
const unasked = () => Promise.reject(new Error('There was nothing to ask.'));

async function watching(parts) {
  const bench = setUp({ cells: ['a', 'b', 'c', 'd'], ...parts });
  const walk = new Walk(bench.notebook);
  const conversation = await bench.open();
  conversation.subscribe(() => walk.follow(conversation));
  return { ...bench, walk, conversation };
}

async function changed() {
  const bench = await watching({});
  bench.model.script(
    all(
      call('insert_cell', { source: 'e' }),
      edit('c1', 'first'),
      edit('c1', 'A'),
      call('delete_cells', { cell_ids: ['c2', 'c3'] }),
      edit('c4', 'there'),
      edit('c4', 'd')
    ),
    'Done.'
  );
  await bench.ask('Go');
  return bench;
}

it('lists what a turn has changed in the end, from the top down', async () => {
  const { walk, notebook } = await changed();
  expect(walk.current).toBeUndefined();
  expect(
    walk.left.map(it => [it.kind, it.anchor, it.before, it.after])
  ).toEqual([
    ['edit', 'c1', 'a', 'A'],
    ['delete', 'c1', 'b', ''],
    ['delete', 'c1', 'c', ''],
    ['insert', notebook.list[2].id, '', 'e']
  ]);
});

it('keeps some cells and reverts others, and the model hears of it', async () => {
  const { walk, notebook, ask, model } = await changed();
  walk.go();
  await walk.revert(walk.current, unasked);
  walk.keep(walk.current);
  await walk.revert(walk.current, unasked);
  walk.keep(walk.current);
  expect(walk.left).toEqual([]);
  expect(notebook.sources()).toEqual(['a', 'c', 'd', 'e']);
  model.script('I see.');
  await ask('And now?');
  expect(model.last()).toMatch(/undone[^]*only in cell c3/);
});

it('ends when the turn is undone, or another begins', async () => {
  const undone = await changed();
  await undone.conversation.undo.lastTurn(unasked);
  expect(undone.walk.left).toEqual([]);
  const { walk, model, ask } = await changed();
  model.script('Nothing to do.');
  await ask('Thanks');
  expect(walk.left).toEqual([]);
});

it('is not offered for changes that the user has approved one by one', async () => {
  const { walk, model, ask, question } = await watching({
    settings: { autoApprove: ['read'] }
  });
  model.script(edit('c1', 'A'), 'Done.');
  const turn = ask('Go');
  (await question()).answer({ choice: 'approve' });
  await turn;
  expect(walk.left).toEqual([]);
});
