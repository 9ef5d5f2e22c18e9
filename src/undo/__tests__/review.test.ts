import { call } from '../../agent/__tests__/scripted-model';
import { MemoryWorkspace, printed } from '../../workspace/__tests__/memory';
import { reviewOf } from '../review';
import { saveStaleOutputs } from '../stale-outputs';
import { consenting, setUpUndo, unasked, wholeCells } from './support';

const ran = (source, text = `ran ${source}`) => ({
  source,
  executionCount: 1,
  outputs: [printed(text)]
});

/** A task of three turns, which touches cells, outputs, files and a new notebook. */
async function worked() {
  const workspace = new MemoryWorkspace(
    [ran('a = 1'), ran('gone'), ran('same'), ran('count', '9'), ran('last')],
    { files: { 'old.py': 'one' } }
  );
  const bench = await setUpUndo({ workspace });
  const start = wholeCells(bench.notebook);
  await bench.turn(
    call('edit_cell', { cell_id: 'c1', replace: 'a = 2', run: true }),
    call('delete_cells', { cell_ids: ['c2'] }),
    call('write_file', { path: 'new.py', content: 'new' })
  );
  await bench.turn(
    call('edit_cell', { cell_id: 'c1', replace: 'a = 3' }),
    call('read_file', { path: 'old.py' }),
    call('edit_file', { path: 'old.py', find: 'one', replace: 'two' }),
    call('move_cell', { cell_id: 'c5', after: 'top' }),
    call('run_notebook', {})
  );
  await bench.turn(call('create_notebook', { path: 'b.ipynb' }));

  expect(bench.results().filter(it => it.status !== 'ok')).toEqual([]);
  const review = () => reviewOf(bench.undo.timeline.inEffect, workspace);
  return { ...bench, start, review };
}

const signed = ({ outputs }) => outputs?.lines.map(it => it.text);

it('compares the start of a task with now, and leaves out what only ran again', async () => {
  const { review } = await worked();
  const { notebooks, files } = await review();
  expect(
    notebooks[0].cells.map(it => [it.kind, it.before, it.after, signed(it)])
  ).toEqual([
    ['move', 'last', 'last', undefined],
    ['edit', 'a = 1', 'a = 3', ['ran a = 1', 'ran a = 3']],
    ['delete', 'gone', '', undefined],
    ['outputs', 'count', 'count', ['9', 'ran count']]
  ]);
  expect(notebooks[1]).toMatchObject({
    path: 'b.ipynb',
    isNew: true
  });
  expect(files).toEqual([
    { path: 'old.py', before: 'one', after: 'two' },
    { path: 'new.py', before: null, after: 'new' }
  ]);
});

it('takes back each change by itself, until none is left', async () => {
  const { review, undo, notebook, start, workspace } = await worked();
  const parts = async () => {
    const { notebooks, files } = await review();
    return [
      ...files.map(({ path }) => ({ path })),
      ...notebooks.flatMap(({ path, cells }) =>
        path ? { path } : cells.map(({ id }) => ({ id }))
      )
    ];
  };
  const all = await parts();
  for (const [at, part] of all.entries()) {
    await undo.part(part, unasked);
    expect(await parts()).toEqual(all.slice(at + 1));
  }
  const shown = cells => cells.map(it => [it.id, it.source, it.outputs]);
  expect(shown(wholeCells(notebook))).toEqual(shown(start));
  expect(workspace.others.size).toBe(0);
  await undo.redo(consenting());
  expect(await parts()).toEqual(all.slice(-1));
});

it("shows the user's later edits and runs as they are now, and asks before it loses an edit", async () => {
  const { review, undo, notebook, kernel } = await worked();
  notebook.cell('c1').source = 'a = 4';
  kernel.outputsOf = () => [printed('a.py:1: UserWarning: Late\n', 'stderr')];
  await notebook.runCell('c4').done;
  const cells = async () => (await review()).notebooks[0].cells;
  expect(await cells()).toMatchObject([
    {},
    { before: 'a = 1', after: 'a = 4' },
    {},
    { warnings: ['UserWarning: Late'] }
  ]);
  await undo.part({ id: 'c1' }, consenting());
  expect(notebook.cell('c1').source).toBe('a = 4');
  await undo.part({ id: 'c4' }, unasked);
  expect(notebook.cell('c4').stored).toEqual([printed('9')]);
});

it('undoes a step with all later ones', async () => {
  const { undo, notebook, kernel } = await worked();
  await undo.from(undo.timeline.inEffect[1], unasked);
  expect(notebook.sources()).toEqual([
    'a = 2',
    'gone',
    'same',
    'count',
    'last'
  ]);
  expect(kernel.variables).toEqual({ a: '2' });
});

it('knows the earlier outputs of a cell that the task left stale and the user then ran', async () => {
  const bench = await setUpUndo({ cells: [ran('a = 1')] });
  const { conversation, undo, notebook, workspace } = bench;
  const start = wholeCells(notebook);
  await bench.turn(call('edit_cell', { cell_id: 'c1', replace: 'a = 2' }));
  await saveStaleOutputs(conversation.root, undo.timeline);
  await saveStaleOutputs(conversation.root, undo.timeline);
  expect(bench.entries('outputs-saved')).toHaveLength(1);
  await notebook.runCell('c1').done;
  const { notebooks } = await reviewOf(undo.timeline.inEffect, workspace);
  expect(signed(notebooks[0].cells[0])).toEqual(['ran a = 1', 'ran a = 2']);
  await undo.lastTurn(unasked);
  expect(wholeCells(notebook)).toEqual(start);
});
