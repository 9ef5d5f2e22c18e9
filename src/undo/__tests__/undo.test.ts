import { MemoryCell, MemoryWorkspace } from '../../workspace/__tests__/memory';
import { NEVER } from '../../agent/__tests__/bench';
import { call } from '../../agent/__tests__/scripted-model';
import { consenting, ranCell, setUpUndo, unasked, wholeCells } from './support';

const run = code => call('execute_cell', { code });
const edit = (id, replace, run = false) =>
  call('edit_cell', { cell_id: id, replace, run });
const remove = (...ids) => call('delete_cells', { cell_ids: ids });
const reasons = ({ limits }) => limits.map(limit => limit.reason);

describe('what the user has done since', () => {
  test('deleted cells return whole, and a later edit and the approvals stay', async () => {
    const cells = [...'abcdefghij'].map((name, at) => ranCell(name, at + 1));
    const bench = await setUpUndo({ cells, settings: { autoApprove: [] } });
    const expected = wholeCells(bench.notebook);
    const turn = bench.turn(remove('c1', 'c3', 'c4', 'c5', 'c8', 'c10'));
    (await bench.question()).answer({ choice: 'allow-for-task' });
    await turn;
    const allowed = bench.entries('allowed');
    bench.notebook.cell('c2').source = expected[1].source = 'by hand';

    expect(await bench.undo.lastTurn(unasked)).toMatchObject({ cells: 6 });
    expect(wholeCells(bench.notebook)).toEqual(expected);
    await bench.undo.redo(unasked);
    expect(bench.notebook.sources()).toEqual(['by hand', 'f', 'g', 'i']);
    expect(bench.entries('allowed')).toEqual(allowed);
    expect(bench.settings.autoApprove).toEqual([]);
  });

  test('a cell returns to its place though the one above has gone', async () => {
    const { turn, undo, notebook } = await setUpUndo({ cells: [...'abcd'] });
    await turn(remove('c3'));
    notebook.list.splice(1, 1);
    await undo.lastTurn(unasked);
    expect(notebook.sources()).toEqual([...'acd']);
  });

  test('the blank cell that JupyterLab adds to an emptied notebook goes', async () => {
    const { turn, undo, notebook } = await setUpUndo({ cells: [...'ab'] });
    await turn(remove('c1', 'c2'));
    notebook.list.push(new MemoryCell({ id: 'blank' }));
    await undo.lastTurn(unasked);
    expect(notebook.sources()).toEqual([...'ab']);
  });

  async function withConflicts() {
    const files = { 'notes.txt': 'old' };
    const workspace = new MemoryWorkspace(['a = 1'], { files });
    const bench = await setUpUndo({ workspace });
    bench.kernel.variables.a = '1';
    await bench.turn(
      edit('c1', 'a = 2', true),
      call('edit_file', { path: 'notes.txt', find: 'old', replace: 'new' }),
      run('b = 3')
    );
    bench.notebook.cell('c1').source = 'a = mine';
    bench.kernel.variables.a = 'mine';
    workspace.files.contents.set('notes.txt', 'mine');
    const state = () => [
      bench.notebook.sources(),
      bench.kernel.variables,
      workspace.files.contents.get('notes.txt')
    ];
    return { ...bench, state };
  }

  test('a conflict shows both versions, and the user keeps theirs', async () => {
    const { undo, state } = await withConflicts();
    const confirm = consenting();
    const result = await undo.lastTurn(confirm);
    expect(confirm.warnings.conflicts).toMatchObject([
      { kind: 'file', mine: 'mine', restored: 'old' },
      { kind: 'cell', mine: 'a = mine', restored: 'a = 1' },
      { kind: 'variable', mine: 'mine', restored: '1' }
    ]);
    expect(state()).toEqual([['a = mine'], { a: 'mine' }, 'mine']);
    expect(result).toMatchObject({
      files: [],
      variables: ['b'],
      kept: { cells: 1, names: ['notes.txt', 'a'] }
    });
  });

  test('what the user gives up comes back with a redo', async () => {
    const { undo, state } = await withConflicts();
    const theirs = structuredClone(state());
    const result = await undo.lastTurn(consenting({ overwrite: true }));
    expect(state()).toEqual([['a = 1'], { a: '1' }, 'old']);
    expect(result).toMatchObject({ kept: { cells: 0, names: [] } });
    await undo.redo(unasked);
    expect(state()).toEqual(theirs);
  });

  test('Cancel changes nothing', async () => {
    const { undo, state, entries } = await withConflicts();
    const theirs = structuredClone(state());
    const result = await undo.lastTurn(async () => undefined);
    expect(result).toEqual({ status: 'cancelled' });
    expect([state(), entries('reverted')]).toEqual([theirs, []]);
  });

  test('a cell that the user has moved on stays there', async () => {
    const { turn, undo, notebook } = await setUpUndo({ cells: [...'abcde'] });
    await turn(call('move_cell', { cell_id: 'c1', after: 'c2' }));
    notebook.write({ kind: 'move', cellId: 'c1', after: 'c4' });
    const confirm = consenting();
    await undo.lastTurn(confirm);
    expect(confirm.warnings.conflicts).toMatchObject([{ kind: 'place' }]);
    expect(notebook.sources()).toEqual([...'bcdae']);
  });

  test("the outputs of the user's own run stay, unless their code goes", async () => {
    const cells = [ranCell('x', 50), ranCell('y', 51)];
    const { turn, undo, notebook } = await setUpUndo({ cells });
    await turn(call('execute_cell', { cell_id: 'c1' }), edit('c2', 'z', true));
    await notebook.runCell('c1').done;
    await notebook.runCell('c2').done;
    await undo.lastTurn(unasked);
    expect(notebook.cells().map(cell => cell.executionCount)).toEqual([3, 51]);
  });

  test('a new notebook is removed only if it holds nothing of theirs', async () => {
    const { turn, undo, workspace } = await setUpUndo();
    const notebook = 'b.ipynb';
    await turn(call('create_notebook', { path: notebook }), () => {
      workspace.files.contents.set(notebook, '{}');
      return call('insert_cell', { source: 'agent', notebook });
    });
    await undo.lastTurn(unasked);
    expect(workspace.others.size).toBe(0);

    await undo.redo(unasked);
    const other = workspace.others.get(notebook);
    expect(other.sources()).toEqual(['agent']);
    other.list.push(new MemoryCell({ id: 'own', source: 'mine' }));
    const result = await undo.lastTurn(unasked);
    expect(other.sources()).toEqual(['', 'mine']);
    expect(result).toMatchObject({ files: [], kept: { names: [notebook] } });
  });
});

describe('which steps are undone', () => {
  test('turns that changed nothing are passed over', async () => {
    const { turn, undo, notebook } = await setUpUndo({ cells: ['x'] });
    await turn(run('a = 1'));
    await turn(call('execute_cell', { code: 'print(a)', scratch: true }));
    await undo.lastTurn(unasked);
    expect(notebook.sources()).toEqual(['x']);
    expect(await undo.lastTurn(unasked)).toEqual({ status: 'nothing' });
  });

  test("a turn's subtasks are undone with it", async () => {
    const { turn, undo, notebook, kernel } = await setUpUndo({ cells: ['x'] });
    await turn(run('a = 1'));
    await turn(
      run('b = 2'),
      call('new_task', { mode: 'code', message: 'Help.' }),
      run('a = 3'),
      call('attempt_completion', { result: 'Helped.' }),
      run('a = 4')
    );
    await undo.lastTurn(unasked);
    expect(notebook.sources()).toEqual(['x', 'a = 1']);
    expect(kernel.variables).toEqual({ a: '1' });
  });

  test('restoring to a step keeps that step, and new work ends the redo', async () => {
    const bench = await setUpUndo();
    const { turn, undo, notebook } = bench;
    await turn(run('a = 1'), run('a = 2'));
    await turn(run('a = 3'));
    await undo.restoreTo(bench.results()[0], unasked);
    expect(notebook.sources()).toEqual(['a = 1']);
    const undone = bench.results().map(end => undo.timeline.isUndone(end));
    expect(undone).toEqual([false, true, true]);
    await turn(run('b = 1'));
    expect(await undo.redo(unasked)).toEqual({ status: 'nothing' });
  });

  test('one cell can be taken back, and the rest of its turn later', async () => {
    const cells = [ranCell('x', 50), ranCell('y', 51)];
    const { turn, undo, notebook } = await setUpUndo({ cells });
    const before = wholeCells(notebook);
    await turn(edit('c1', 'v'), edit('c1', 'w', true), remove('c2'));
    await undo.cell({ id: 'c1' }, unasked);
    expect(wholeCells(notebook)).toEqual([before[0]]);
    await undo.lastTurn(unasked);
    expect(wholeCells(notebook)).toEqual(before);
  });

  test('the work of a message that was edited away can still be undone', async () => {
    const bench = await setUpUndo({ cells: ['x'] });
    await bench.turn(run('a = 1'));
    bench.model.script('Done.');
    await bench.conversation.rewind(bench.entries('user')[0].index, 'No.');
    await bench.undo.lastTurn(unasked);
    expect(bench.notebook.sources()).toEqual(['x']);
  });

  test('a running turn is stopped first, and a message waits for the undo', async () => {
    const bench = await setUpUndo({ cells: ['x'] });
    const started = new Promise<void>(resolve => {
      bench.kernel.outputsOf = () => (resolve(), NEVER);
    });
    bench.model.script(run('forever'), 'Fine.');
    const first = bench.ask('Go.');
    await started;
    const undoing = bench.undo.lastTurn(unasked);
    const second = bench.ask('Now?');
    expect((await first).status).toBe('stopped');
    expect((await undoing).status).toBe('done');
    expect((await second).status).toBe('done');
    expect(bench.notebook.sources()).toEqual(['x']);
    expect(bench.results()[0].text).toContain('Its code was interrupted.');
    expect(bench.model.last()).toContain('The user has undone');
  });
});

describe('limits', () => {
  test('after a restart it says so, claims no variable, and runs nothing', async () => {
    const bench = await setUpUndo({ cells: [ranCell('a = 1', 50), 'b = 2'] });
    await bench.turn(run('a = 2'));
    await bench.kernel.restart();
    const confirm = consenting();
    const ran = [...bench.kernel.ran];
    const result = await bench.undo.lastTurn(confirm);
    const limits = [{ reason: 'restarted', names: ['a'] }];
    expect(confirm.warnings.limits).toMatchObject(limits);
    expect(result).toMatchObject({ cells: 1, variables: [], limits });
    expect(bench.kernel.ran).toEqual(ran);
  });

  test("another language's cells and outputs come back without its variables", async () => {
    const bench = await setUpUndo({ cells: [ranCell('a <- 1', 50)] });
    bench.kernel.language = 'r';
    const before = wholeCells(bench.notebook);
    await bench.turn(edit('c1', 'a <- 2', true));
    const result = await bench.undo.lastTurn(consenting());
    expect(reasons(result)).toEqual(['not-python', 'unobserved']);
    expect(wholeCells(bench.notebook)).toEqual(before);
  });

  test('a command is named beforehand', async () => {
    const { turn, undo } = await setUpUndo();
    await turn(call('execute_command', { command: 'touch x' }));
    const confirm = consenting();
    await undo.lastTurn(confirm);
    expect(confirm.warnings.limits).toEqual([
      { reason: 'outside', names: ['Run a shell command: touch x'] }
    ]);
  });

  test.each([
    ['out/o.csv', ['out/o.csv']],
    ['out', ['out', 'Export df to out/o.csv']]
  ])(
    'an exported file is named once if the kernel saw %s',
    async (seen, listed) => {
      const { turn, undo, kernel } = await setUpUndo();
      const observed = [{ reason: 'files', names: [seen] }];
      const end = kernel.helpers['undo.end'];
      kernel.helpers['undo.end'] = args => ({ ...end(args), observed });
      kernel.helpers['analysis.export_cell'] = () => ({
        source: 'save()',
        notes: []
      });
      await turn(call('export_data', { data: 'df', path: 'out/o.csv' }));
      const confirm = consenting();
      await undo.lastTurn(confirm);
      expect(confirm.warnings.limits.flatMap(it => it.names)).toEqual(listed);
    }
  );

  test('what the kernel saw the code do outside is named, also after a restart', async () => {
    const { turn, undo, kernel, model } = await setUpUndo();
    const observed = [{ reason: 'files', names: ['labels.csv'] }];
    const end = kernel.helpers['undo.end'];
    kernel.helpers['undo.end'] = args => ({ ...end(args), observed });
    await turn(call('execute_cell', { code: 'save()', scratch: true }));
    await kernel.restart();
    const confirm = consenting();
    await undo.lastTurn(confirm);
    expect(confirm.warnings.limits).toEqual(observed);
    await turn();
    expect(model.last()).toContain('Not restored (files)');
    expect(model.last()).not.toContain('labels.csv');
  });

  test.each(['busy', 'idle'])(
    "code that the user's cell overtakes still gets its snapshot (%s)",
    async status => {
      const { turn, undo, kernel } = await setUpUndo();
      const begin = kernel.helpers['undo.begin'];
      kernel.helpers['undo.begin'] = () => {
        kernel.helpers['undo.begin'] = begin;
        kernel.variables.mine = '1';
        kernel.activity++;
        kernel.status = status;
        throw new Error('The kernel is busy.');
      };
      kernel.whenFree = async () => void (kernel.status = 'idle');
      await turn(run('a = 1'));
      await undo.lastTurn(unasked);
      expect(kernel.variables).toEqual({ mine: '1' });
    }
  );

  test('a failed snapshot does not fail the call', async () => {
    const bench = await setUpUndo();
    delete bench.kernel.helpers['undo.begin'];
    await bench.turn(run('a = 1'));
    expect(bench.statuses()).toEqual(['ok']);
    const result = await bench.undo.lastTurn(consenting());
    expect(reasons(result)).toEqual(['unrecorded', 'unobserved']);
  });

  test('what could not be written is not reported as restored', async () => {
    const { turn, undo, notebook, kernel } = await setUpUndo();
    await turn(run('a = 1'));
    notebook.write = kernel.helpers['undo.undo'] = () => {
      throw new Error('No.');
    };
    const result = await undo.lastTurn(unasked);
    expect(result).toMatchObject({ cells: 0, variables: [] });
    expect(reasons(result)).toEqual(['failed', 'unwritten']);
  });

  test('with a kernel that stays busy, nothing is changed', async () => {
    const { turn, undo, notebook, kernel } = await setUpUndo();
    await turn(run('a = 1'));
    kernel.status = 'busy';
    await expect(undo.lastTurn(unasked)).rejects.toThrow('is busy');
    expect(notebook.sources()).toEqual(['a = 1']);
  });
});

describe('the model and the log', () => {
  test('the model is told, in a request that extends the last', async () => {
    const { turn, undo, model } = await setUpUndo({ cells: ['x'] });
    await turn(run('a = 1'));
    const { messages } = model.requests.at(-1);
    await undo.lastTurn(unasked);
    await turn();
    expect(model.requests.at(-1).messages.slice(0, -2)).toEqual(messages);
    expect(model.last()).toContain('undone these calls: Add and run a cell.');
    expect(model.last()).toContain('Back as they were before: 1 cell, a.');
    expect(model.last()).toContain('Deleted variables: a');
  });

  test('undone changes are not taken for lost ones after a reload', async () => {
    const bench = await setUpUndo({ cells: [...'xy'] });
    await bench.turn(run('a = 1'), edit('c1', 'z'), remove('c2'));
    await bench.undo.lastTurn(unasked);
    expect((await (await bench.reload()).open()).lost.all).toEqual([]);
  });

  test("a large file's text stays out of the log, and comes back after a reload", async () => {
    const text = `start "$&"\n${'line\n'.repeat(20_000)}`;
    const workspace = new MemoryWorkspace([], { files: { 'big.txt': text } });
    const bench = await setUpUndo({ workspace });
    await bench.turn(
      call('edit_file', { path: 'big.txt', find: 'start', replace: 'top' })
    );
    expect(bench.store.journal.join().length).toBeLessThan(10_000);
    await (await (await bench.reload()).open()).undo.lastTurn(unasked);
    expect(workspace.files.contents.get('big.txt')).toBe(text);
  });

  const facts = [{ kind: 'rows', warning: false, before: 10, after: 9 }];
  const DIFF = {
    data: [{ name: 'df', warning: false, facts, more: 0 }],
    more: 0
  };
  const reportData = kernel =>
    (kernel.helpers['undo.end'] = () => ({
      ...DIFF,
      recorded: true,
      names: ['df']
    }));

  test('a result says what happened to the data, and nothing otherwise', async () => {
    const bench = await setUpUndo({ cells: [...'xy'] });
    await bench.turn(run('a = 1'));
    reportData(bench.kernel);
    await bench.turn(call('run_notebook'));
    const [quiet, told] = bench.results();
    expect(quiet.text).not.toContain('Data changes');
    expect(told.diff).toEqual(DIFF);
    expect(bench.model.last()).toContain('Data changes:\ndf: 10 → 9 rows');
  });

  test("a conflict says which of the agent's changes the user's version has", async () => {
    const { turn, undo, kernel } = await setUpUndo();
    const end = kernel.helpers['undo.end'];
    kernel.helpers['undo.end'] = args => ({ ...end(args), ...DIFF });
    await turn(run('df = 1'));
    kernel.variables.df = 'mine';
    const confirm = consenting();
    await undo.lastTurn(confirm);
    expect(confirm.warnings.conflicts).toMatchObject([{ retained: DIFF.data }]);
  });

  test('the call that waits for a slow cell reports its data', async () => {
    const settings = { cellTimeout: 0.001 };
    const bench = await setUpUndo({ cells: ['slow'], settings });
    reportData(bench.kernel);
    let finish;
    bench.kernel.outputsOf = () => new Promise(resolve => (finish = resolve));
    const wait = call('execute_cell', { cell_id: 'c1' });
    const turn = bench.turn(wait, wait);
    (await bench.question()).answer('go-on');
    await bench.until(() => bench.entries('tool-started').length === 2);
    finish([]);
    await turn;
    expect(bench.results().map(({ diff }) => diff)).toEqual([undefined, DIFF]);
  });

  test('Stop does not wait for a snapshot, and the code is not run', async () => {
    const bench = await setUpUndo();
    const begun = new Promise<void>(resolve => {
      bench.kernel.helpers['undo.begin'] = () => (resolve(), NEVER);
    });
    bench.model.script(run('a = 1'));
    const turn = bench.ask('Go.');
    await begun;
    await bench.conversation.stop();
    expect([(await turn).status, bench.kernel.ran]).toEqual(['stopped', []]);
  });
});

test('a change of type is taken back, with the outputs that it cost', async () => {
  const { notebook, turn, undo } = await setUpUndo({
    cells: [ranCell('a', 1)]
  });
  const before = wholeCells(notebook);
  await turn(call('edit_cell', { cell_id: 'c1', cell_type: 'raw' }));
  expect(notebook.list[0].type).toBe('raw');
  await undo.lastTurn(unasked);
  expect(wholeCells(notebook)).toEqual(before);
});
