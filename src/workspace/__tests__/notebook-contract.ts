/**
 * What every `Notebook` does, whatever holds its cells. The one in memory is checked by
 * contract.test.ts, and the live one by ui-tests/contract.spec.ts.
 *
 * A case starts with `cells`, whose ids are c1, c2 and so on, and an idle Python kernel. Its `act`
 * may be sent to a page as text, so it uses only its argument, and gives JSON.
 */
interface Case {
  name: string;
  cells: (string | { source: string; cell_type?: string; metadata?: object })[];
  act(notebook): unknown;
  expected: unknown;
}

/** All the code that the cases run, for a kernel that must be told what it outputs. */
export const PROGRAMS = {
  'print(1)': [{ output_type: 'stream', name: 'stdout', text: '1\n' }],
  '1 / 0': [{ output_type: 'error', ename: 'ZeroDivisionError' }],
  'import time; time.sleep(600)': new Promise(() => {})
};

const PRINT = 'print(1)';
const SLEEP = 'import time; time.sleep(600)';
const NOTE = { source: '# Note', cell_type: 'markdown' };

export const CONTRACT: Case[] = [
  {
    name: 'reads type, source and locks',
    cells: ['a', { ...NOTE, metadata: { editable: false, deletable: false } }],
    act: notebook =>
      notebook.cells().map(cell => {
        const { id, type, source, editable, deletable } = cell;
        const state = [cell.private, cell.running, cell.failed];
        return [id, type, source, editable, deletable, ...state];
      }),
    expected: [
      ['c1', 'code', 'a', true, true, false, false, false],
      ['c2', 'markdown', '# Note', false, false, false, false, false]
    ]
  },
  {
    name: 'inserts, edits, moves and deletes',
    cells: ['a', 'b', 'c'],
    act: notebook =>
      [
        { kind: 'insert', cellId: 'n1', place: null, after: 'top' },
        { kind: 'insert', cellId: 'n2', place: 'c2', after: 'new' },
        { kind: 'edit', cellId: 'c1', before: 'a', after: '😀' },
        { kind: 'move', cellId: 'c1', before: 'n1', after: 'c3' },
        { kind: 'move', cellId: 'c3', before: 'n2', after: null },
        { kind: 'move', cellId: 'c2', before: 'n1', after: 'c2' },
        { kind: 'delete', cellId: 'c2', place: 'n1', before: 'b' }
      ].map(change => {
        notebook.write({ cellType: 'code', ...change });
        return String(notebook.cells().map(cell => cell.source));
      }),
    expected: [
      'top,a,b,c',
      'top,a,b,new,c',
      'top,😀,b,new,c',
      'top,b,new,c,😀',
      'c,top,b,new,😀',
      'c,top,b,new,😀',
      'c,top,new,😀'
    ]
  },
  {
    name: 'refuses to write or run a cell that is gone, and changes nothing',
    cells: ['a'],
    act(notebook) {
      const write = change => () =>
        notebook.write({ cellType: 'code', ...change });
      const refusals = [
        write({ kind: 'insert', cellId: 'n1', place: 'gone', after: 'x' }),
        write({ kind: 'edit', cellId: 'gone', before: '', after: 'x' }),
        write({ kind: 'move', cellId: 'gone', before: null, after: 'c1' }),
        write({ kind: 'move', cellId: 'c1', before: null, after: 'gone' }),
        write({ kind: 'delete', cellId: 'gone', place: null, before: '' }),
        () => notebook.runCell('gone')
      ].map(attempt => {
        try {
          return attempt();
        } catch (error) {
          return error.message.includes('no longer in the notebook');
        }
      });
      return [refusals, notebook.cells().map(cell => cell.id)];
    },
    expected: [Array(6).fill(true), ['c1']]
  },
  {
    name: 'gives cells as they were when it was asked',
    cells: ['a'],
    act(notebook) {
      const [cell] = notebook.cells();
      const edit = { cellId: 'c1', cellType: 'code', before: 'a', after: 'b' };
      notebook.write({ kind: 'edit', ...edit });
      return [cell.source, notebook.cells()[0].source];
    },
    expected: ['a', 'b']
  },
  {
    name: 'has another active cell once the active one is deleted',
    cells: ['a', 'b'],
    act(notebook) {
      const before = notebook.activeCellId;
      notebook.write({ kind: 'delete', cellId: 'c1', place: null });
      return [before, notebook.activeCellId];
    },
    expected: ['c1', 'c2']
  },
  {
    name: 'restores a deleted cell with its outputs, tags and locks',
    cells: [{ source: PRINT, metadata: { tags: ['t'], editable: false } }, 'b'],
    async act(notebook) {
      await notebook.runCell('c1').done;
      const cell = notebook.cells()[0].toJSON();
      notebook.write({ kind: 'delete', cellId: 'c1', place: null });
      notebook.write({ kind: 'restore', cellId: 'c1', place: 'c2', cell });
      const back = notebook.cells()[1];
      const sameCount = back.executionCount === cell.execution_count;
      const { tags } = back.toJSON().metadata;
      return [back.id, back.outputs(), sameCount, back.editable, tags];
    },
    expected: ['c1', PROGRAMS[PRINT], true, false, ['t']]
  },
  {
    name: 'puts earlier outputs back, and leaves the source',
    cells: [PRINT],
    async act(notebook) {
      const cell = { ...notebook.cells()[0].toJSON(), source: 'other' };
      await notebook.runCell('c1').done;
      notebook.write({ kind: 'outputs', cellId: 'c1', cell });
      const [now] = notebook.cells();
      return [now.source, now.outputs(), now.executionCount];
    },
    expected: [PRINT, [], null]
  },
  {
    name: 'runs code, counts the runs, and tells of failure',
    cells: [PRINT, '1 / 0'],
    async act(notebook) {
      const { activity } = notebook.kernel;
      const run = notebook.runCell('c1');
      const outcomes = [await run.done, await notebook.runCell('c2').done];
      const [one, two] = notebook.cells();
      return {
        outcomes: outcomes.map(it => it.status),
        outputs: [run.outputs(), one.outputs(), two.outputs()[0].ename],
        failed: [one.failed, two.failed],
        step: two.executionCount - one.executionCount,
        active: notebook.kernel.activity > activity
      };
    },
    expected: {
      outcomes: ['ok', 'error'],
      outputs: [PROGRAMS[PRINT], PROGRAMS[PRINT], 'ZeroDivisionError'],
      failed: [false, true],
      step: 1,
      active: true
    }
  },
  {
    name: 'sends a Markdown cell to no kernel',
    cells: [NOTE],
    async act(notebook) {
      const { activity } = notebook.kernel;
      const { status } = await notebook.runCell('c1').done;
      const [{ executionCount }] = notebook.cells();
      return [status, executionCount, notebook.kernel.activity - activity];
    },
    expected: ['ok', null, 0]
  },
  {
    name: 'clears a running cell, will not move it, and interrupts it',
    cells: [PRINT, 'b'],
    async act(notebook) {
      await notebook.runCell('c1').done;
      const after = 'import time; time.sleep(600)';
      notebook.write({ kind: 'edit', cellId: 'c1', after });
      const run = notebook.runCell('c1');
      while (notebook.kernel.status !== 'busy') {
        await new Promise(resolve => setTimeout(resolve));
      }
      const [cell] = notebook.cells();
      const during = [cell.running, cell.executionCount, cell.outputs()];
      try {
        notebook.write({ kind: 'move', cellId: 'c1', after: 'c2' });
      } catch (error) {
        during.push(error.message.includes('is running'));
      }
      run.interrupt();
      const { status } = await run.done;
      const [{ running }] = notebook.cells();
      return [during, status, run.outputs().at(-1).ename, running];
    },
    expected: [[true, null, [], true], 'error', 'KeyboardInterrupt', false]
  },
  {
    name: 'takes an edited cell for stale until it runs',
    cells: ['1 / 0', PRINT],
    async act(notebook) {
      const stale = async () => [...(await notebook.dataflow()).stale];
      await notebook.runCell('c1').done;
      notebook.write({ kind: 'edit', cellId: 'c1', after: 'print(1)' });
      const edited = await stale();
      await notebook.runCell('c1').done;
      return [edited, await stale()];
    },
    expected: [[['c1', { kind: 'edited' }]], []]
  },
  {
    name: 'hides the source and outputs of a private cell',
    cells: [{ source: PRINT, metadata: { tags: ['sidecell-private'] } }],
    async act(notebook) {
      const run = notebook.runCell('c1');
      await run.done;
      const [cell] = notebook.cells();
      const told = JSON.stringify([cell.source, cell.outputs(), run.outputs()]);
      const leaks = told.includes('print') || told.includes('"1\\n"');
      return [cell.private, cell.editable, leaks, cell.toJSON().source];
    },
    expected: [true, false, false, PRINT]
  },
  {
    name: 'loses a run in a restart, and counts from one again',
    cells: [SLEEP, PRINT],
    async act(notebook) {
      const run = notebook.runCell('c1');
      while (notebook.kernel.status !== 'busy') {
        await new Promise(resolve => setTimeout(resolve));
      }
      await notebook.kernel.restart();
      await notebook.runCell('c2').done;
      return [await run.done, notebook.cells()[1].executionCount];
    },
    expected: [{ status: 'kernel-lost', cause: 'restarted' }, 1]
  }
];
