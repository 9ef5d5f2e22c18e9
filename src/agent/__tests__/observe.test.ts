import {
  displayed,
  MemoryCell,
  printed,
  raised
} from '../../workspace/__tests__/memory';
import { setUp } from './bench';
import { call, tokensIn } from './scripted-model';

async function firstMessage(parts, prepare?) {
  const bench = setUp(parts);
  prepare?.(bench);
  bench.model.script('Hello.');
  await bench.ask('Hi');
  return bench.model.last();
}

async function changesAfter(change) {
  const bench = setUp({ cells: ['a = 1', 'b = 2', 'c = 3'] });
  bench.kernel.variables = { a: 'int 1', b: 'int 2' };
  bench.model.script('One.', 'Two.');
  await bench.ask('First');
  await change(bench);
  bench.kernel.activity++;
  await bench.ask('Second');
  return bench.model
    .last()
    .replace(/<\/?notebook_changes>|Second$/g, '')
    .trim();
}

describe('the first request', () => {
  it('holds a small notebook whole', async () => {
    const cells = [
      { type: 'markdown', source: '# Sales' },
      {
        source: 'print(df.shape)',
        executionCount: 1,
        outputs: [printed('(3, 2)\n')]
      },
      {
        source: 'df.nope',
        executionCount: 2,
        outputs: [raised('AttributeError', 'nope')]
      }
    ];
    const text = await firstMessage(
      { cells },
      ({ kernel }) => (kernel.variables.df = 'DataFrame 3×2')
    );
    expect(text).toBe(
      [
        '<notebook>',
        'a.ipynb: 3 cells, active cell c1',
        'Kernel: Python 3 (ipykernel), idle',
        'Variables:\ndf: DataFrame 3×2',
        '--- cell c1 (markdown)\n# Sales',
        '--- cell c2 (code [1])\nprint(df.shape)\n--- output\n(3, 2)',
        '--- cell c3 (code [2], failed)\ndf.nope\n--- output\nAttributeError: nope',
        '</notebook>\n\nHi'
      ].join('\n')
    );
  });

  it.each([
    [128_000, 2000],
    [8000, 1000]
  ])(
    'keeps a huge notebook within its share of %i tokens',
    async (contextWindow, limit) => {
      const png = displayed({ 'image/png': 'Ab1+'.repeat(75_000) });
      const cells = Array.from({ length: 5000 }, (_, i) => ({
        id: `${(i * 2654435761).toString(16).slice(-8)}-4c1f-9d2e`,
        source: `value_${i} = compute(${i}, 0.${i}7)\n`.repeat(30),
        outputs:
          i === 40
            ? [raised('KeyError', "'revenue'")]
            : [png, printed('1.5 22.25 '.repeat(200))]
      }));
      const text = await firstMessage(
        { cells, contextWindow },
        ({ notebook, kernel }) => {
          notebook.activeCellId = cells[2500].id;
          cells.forEach(
            (_, i) => (kernel.variables[`value_${i}`] = 'ndarray 100×3 float64')
          );
        }
      );
      expect(tokensIn(text)).toBeLessThanOrEqual(limit);
      expect(tokensIn(text)).toBeGreaterThan(limit / 2);
      [
        'value_2499 =',
        'value_2500 =',
        'value_2501 =',
        "KeyError: 'revenue'",
        'value_4999: ndarray',
        'offset='
      ].forEach(part => expect(text).toContain(part));
      expect(text).not.toContain('Ab1+');
    }
  );

  it('does not wait for a busy kernel', async () => {
    const text = await firstMessage(
      { cells: ['a'] },
      ({ kernel }) => (kernel.status = 'busy')
    );
    expect(text).toMatch(/busy[^]*Variables: unavailable/);
  });
});

describe('a later message', () => {
  it('carries nothing if nothing has changed', async () => {
    expect(await changesAfter(() => {})).toBe('');
  });

  it('carries only what has changed in the document', async () => {
    const updates = await changesAfter(({ notebook }) => {
      const [a, , c] = notebook.list;
      c.source = 'c = 30';
      notebook.list = [a, c, new MemoryCell({ id: 'new', source: 'd = 4' })];
      notebook.activeCellId = 'new';
    });
    expect(updates.split('\n')).toEqual([
      'Active cell: new',
      'Deleted cells: c2',
      'Edited:',
      '--- cell c3 (code, not run)',
      'c = 30',
      'Added after c3:',
      '--- cell new (code, not run)',
      'd = 4'
    ]);
  });

  it('shows an edit whole, though the cells below it were run again', async () => {
    const source = 'rows = rows[rows["year"] == 2002]\n'.repeat(14).trim();
    const bench = setUp({ cells: Array(9).fill('x = 1') });
    bench.model.script('One.', 'Two.');
    await bench.ask('Hi');
    bench.notebook.list.forEach((cell, at) => (cell.executionCount = at + 1));
    bench.notebook.list[0].source = source;
    await bench.ask('Again');
    expect(bench.model.last()).toContain('Run state changed');
    expect(bench.model.last()).toContain(source);
  });

  it('tells of a move', async () => {
    const updates = await changesAfter(({ notebook }) =>
      notebook.list.unshift(notebook.list.pop())
    );
    expect(updates).toContain('Moved: c3 is now at the top');
  });

  it('carries what has changed in the kernel', async () => {
    const updates = await changesAfter(
      ({ kernel }) => (kernel.variables = { a: 'int 1', z: 'list 3' })
    );
    expect(updates).toBe(
      'Deleted variables: b\nNew or changed variables:\nz: list 3'
    );
  });

  it('tells of a restart', async () => {
    expect(await changesAfter(({ kernel }) => kernel.restart())).toMatch(
      /restarted, so earlier variables are lost/
    );
  });

  it('shows the notebook afresh when all ids have changed', async () => {
    const updates = await changesAfter(({ notebook }) =>
      notebook.list.forEach(cell => (cell.id += 'x'))
    );
    expect(updates).toMatch(/^<notebook>/);
  });

  it("does not repeat the agent's own changes", async () => {
    const { ask, model } = setUp({ cells: ['a', 'b', 'c'] });
    model.script(
      call('execute_cell', { code: 'd', after: 'c1' }),
      call('edit_cell', { cell_id: 'c2', replace: 'e', run: true }),
      call('move_cell', { cell_id: 'c3', after: 'top' }),
      call('delete_cells', { cell_ids: ['c1'] }),
      call('run_notebook'),
      'Done.'
    );
    await ask('Go');
    expect(JSON.stringify(model.requests.at(-1).messages)).not.toContain(
      'notebook_changes'
    );
  });
});

it('gives a clear error once the notebook is closed', async () => {
  const { ask, model, workspace, statuses } = setUp();
  const closing = () => {
    workspace.closed = true;
    return call('insert_cell', { source: 'x' });
  };
  model.script(closing, 'It is closed.');
  expect(await ask('Go')).toMatchObject({ status: 'done' });
  expect(statuses()).toEqual(['error']);
  expect(model.last()).toContain('The user has closed the notebook.');
});

it('need not read an edited cell again for the secret in it', async () => {
  const { ask, model, notebook, statuses } = setUp({ cells: ['x = 1'] });
  model.script('Hello.');
  await ask('Hi');
  notebook.list[0].source = 'x = 2\npassword = "hunter2-xyz"';
  const edit = { cell_id: 'c1', find: 'x = 2', replace: 'x = 3' };
  model.script(call('edit_cell', edit), 'Done.');
  await ask('Make it 3');
  expect(statuses()).toEqual(['ok']);
});

test('a table stays in the list of variables, however many names came after it', async () => {
  const bench = setUp();
  const scalars = Array.from({ length: 300 }, (_, at) => [`n${at}`, 'int 1']);
  bench.kernel.variables = {
    sales: 'DataFrame 120×2: month, revenue',
    ...Object.fromEntries(scalars)
  };
  bench.model.script('Done.');
  await bench.ask('Go');
  expect(bench.model.last()).toContain('sales: DataFrame 120×2');
  expect(bench.model.last()).toContain('n299: int 1');
  expect(bench.model.last()).not.toContain('n0: int 1');
});
