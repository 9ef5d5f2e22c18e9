import fc from 'fast-check';
import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { call } from '../../agent/__tests__/scripted-model';
import { ranCell, setUpUndo, unasked, wholeCells } from './support';

const CELLS = [
  ranCell('a = 1', 101),
  { type: 'markdown', source: '![](attachment:x)', attachments: { x: {} } },
  ranCell('b = 2', 102),
  'a = 3',
  ''
];

/** Each makes a call from two cell ids and a piece of code. */
const ACTIONS = [
  (id, _, source) => call('insert_cell', { source, after: id }),
  (_, __, source) => call('insert_cell', { source, after: 'top' }),
  (_, __, source) => call('insert_cell', { source, cell_type: 'markdown' }),
  (id, _, replace) => call('edit_cell', { cell_id: id, replace }),
  (id, _, replace) => call('edit_cell', { cell_id: id, replace, run: true }),
  (id, after) => call('move_cell', { cell_id: id, after }),
  id => call('move_cell', { cell_id: id, after: 'top' }),
  (id, other) => call('delete_cells', { cell_ids: [id, other] }),
  id => call('execute_cell', { cell_id: id }),
  (_, __, code) => call('execute_cell', { code }),
  (_, __, code) => call('execute_cell', { code, scratch: true }),
  () => call('run_notebook'),
  (_, __, content) => call('write_file', { path: 'new.txt', content }),
  (_, __, content) => call('write_file', { path: 'old.txt', content })
];

const action = fc.tuple(
  fc.constantFrom(...ACTIONS),
  fc.nat(20),
  fc.nat(20),
  fc.constantFrom('a = 7', 'b = 8', 'c = 9', 'print(a)')
);
const turns = fc.array(fc.array(action, { minLength: 1, maxLength: 6 }), {
  minLength: 1,
  maxLength: 3
});

test('random turns, undone and redone, leave each state exactly as it was', async () => {
  const property = fc.asyncProperty(turns, async script => {
    const files = { 'old.txt': 'old' };
    const workspace = new MemoryWorkspace(CELLS, { files });
    const bench = await setUpUndo({ workspace });
    const { notebook, kernel } = bench;
    const state = () => ({
      cells: wholeCells(notebook),
      variables: { ...kernel.variables },
      files: Object.fromEntries(workspace.files.contents)
    });
    const idAt = at => notebook.list[at % notebook.list.length]?.id ?? 'none';
    const states = [state()];
    for (const actions of script) {
      const pending = [...actions];
      bench.model.otherwise = () => {
        const [make, one, other, code] = pending.shift() ?? [];
        return make ? make(idAt(one), idAt(other), code) : 'Done.';
      };
      const [earlier] = bench.undo.timeline.lastTurn;
      await bench.ask('Go on.');
      if (bench.undo.timeline.lastTurn[0]?.id !== earlier?.id) {
        states.push(state());
      }
      expect(state()).toEqual(states.at(-1));
    }

    const { undo, root } = await (await bench.reload()).open();
    for (const expected of states.toReversed().slice(1)) {
      await undo.lastTurn(unasked);
      expect(state()).toEqual(expected);
    }
    for (const expected of states.slice(1)) {
      await undo.redo(unasked);
      expect(state()).toEqual(expected);
    }
    await undo.restoreTo(root.log.entries[0], unasked);
    expect(state()).toEqual(states[0]);
    await undo.redo(unasked);
    expect(state()).toEqual(states.at(-1));
  });
  await fc.assert(property, { seed: 6, numRuns: 40 });
}, 120_000);
