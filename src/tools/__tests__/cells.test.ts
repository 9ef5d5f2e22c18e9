import { encode } from 'gpt-tokenizer';
import {
  displayed,
  MemoryWorkspace,
  printed,
  raised
} from '../../workspace/__tests__/memory';
import { Refusal } from '../../base/errors';
import { createNotebook } from '../edit/create-notebook';
import { deleteCells } from '../edit/delete-cells';
import { editCell } from '../edit/edit-cell';
import { insertCell } from '../edit/insert-cell';
import { moveCell } from '../edit/move-cell';
import { executeCell } from '../execute/execute-cell';
import { runNotebook } from '../execute/run-notebook';
import { readNotebook } from '../read/read-notebook';
import { callTool } from './harness';

function on(cells, options?) {
  const workspace = new MemoryWorkspace(cells, options);
  const use = (tool, args) => callTool(tool, args, { workspace });
  return { use, workspace, notebook: workspace.own, kernel: workspace.kernel };
}

it("escapes the prices that it writes in Markdown, and not the user's", async () => {
  const { use, notebook } = on([
    { type: 'markdown', source: '$1 or $2\n\nTBD' }
  ]);
  await use(editCell, { cell_id: 'c1', find: 'TBD', replace: '$3 or $4' });
  await use(insertCell, { source: '$5 or $6', cell_type: 'markdown' });
  expect(notebook.sources()).toEqual([
    '$1 or $2\n\n\\\\$3 or \\\\$4',
    '\\\\$5 or \\\\$6'
  ]);
});

describe('a new cell', () => {
  it('goes to the end, in order, unless it has an anchor that exists', async () => {
    const { use, notebook } = on(['title', 'imports']);
    const { text } = await use(insertCell, { source: 'x = 1' });
    await use(executeCell, { code: 'y = x + 1' });
    await use(insertCell, { source: 'first', after: 'top' });
    await expect(
      use(insertCell, { source: 'z', after: 'nope' })
    ).rejects.toThrow(/c1, c2/);
    expect(notebook.sources()).toEqual([
      'first',
      'title',
      'imports',
      'x = 1',
      'y = x + 1'
    ]);
    expect(text).toBe(`Added. Cell ${notebook.list[3].id} now reads:\nx = 1`);
  });

  it.each(['code', 'markdown'])(
    'of %s takes the place of a trailing empty one',
    async type => {
      const { use, notebook } = on(['a', '']);
      await use(insertCell, { source: 'b', cell_type: type });
      expect(notebook.list).toMatchObject([
        { source: 'a' },
        { source: 'b', type }
      ]);
    }
  );

  it.each(['none', 'dead'])(
    'is not added to be run when the kernel is %s',
    async status => {
      const { use, notebook, kernel } = on(['a']);
      kernel.status = status;
      await expect(use(executeCell, { code: 'b' })).rejects.toThrow(
        /nothing can run/
      );
      await use(editCell, { cell_id: 'c1', replace: 'c' });
      expect(notebook.sources()).toEqual(['c']);
    }
  );
});

describe('an edit', () => {
  it('is literal, and is read back', async () => {
    const { use, notebook } = on([
      { type: 'markdown', source: 'Title\n=======\ncost' }
    ]);
    const { text } = await use(editCell, {
      cell_id: 'c1',
      find: 'cost',
      replace: '$& and $$'
    });
    expect(notebook.sources()).toEqual(['Title\n=======\n$& and $$']);
    expect(text).toBe('Cell c1 now reads:\nTitle\n=======\n$& and $$');
  });

  it('of a long cell reads back the lines around it', async () => {
    const { use } = on([
      Array.from({ length: 50 }, (_, i) => `v${i};`).join('\n')
    ]);
    const { text } = await use(editCell, {
      cell_id: 'c1',
      find: 'v20;',
      replace: 'w'
    });
    expect(text).toBe(
      'Cell c1 now reads, in lines 20-22 of 50:\nv19;\nw\nv21;'
    );
  });

  it('with an empty find replaces the whole source', async () => {
    const { use, notebook } = on(['x = 1']);
    await use(editCell, { cell_id: 'c1', find: '', replace: 'y = 2' });
    expect(notebook.sources()).toEqual(['y = 2']);
  });

  it('needs exactly one match', async () => {
    const { use } = on(['x = 1\nx = 1']);
    await expect(
      use(editCell, { cell_id: 'c1', find: 'x = 1', replace: '' })
    ).rejects.toThrow(/matches 2 times/);
  });

  it('respects locks, and deletes all cells or none', async () => {
    const { use, notebook } = on([
      { source: 'a', editable: false, deletable: false },
      'b'
    ]);
    await expect(
      use(editCell, { cell_id: 'c1', replace: 'x' })
    ).rejects.toThrow(/locked/);
    await expect(use(deleteCells, { cell_ids: ['c1', 'c2'] })).rejects.toThrow(
      /locked/
    );
    expect(notebook.sources()).toEqual(['a', 'b']);
  });
});

it('moves and deletes cells', async () => {
  const { use, notebook } = on(['a', 'b', 'c', 'd']);
  await use(moveCell, { cell_id: 'c1', after: 'c3' });
  await use(deleteCells, { cell_ids: ['c4', 'c2', 'c2'] });
  await expect(use(moveCell, { cell_id: 'c1', after: 'c1' })).rejects.toThrow(
    /already/
  );
  expect(notebook.sources()).toEqual(['c', 'a']);
});

it('creates a notebook beside its own, never over a file, and works in it when told', async () => {
  const { use, workspace, notebook } = on(['a'], { path: 'q3/a.ipynb' });
  expect((await use(createNotebook, { path: 'b' })).text).toContain(
    'notebook="b.ipynb"'
  );
  workspace.files.contents.set('q3/b.ipynb', '{}');
  await expect(use(createNotebook, { path: 'b.ipynb' })).rejects.toThrow(
    /exists/
  );
  await use(insertCell, { source: 'there', notebook: 'b.ipynb' });
  await expect(
    use(insertCell, { source: 'x', notebook: 'c.ipynb' })
  ).rejects.toThrow(/no notebook/);
  expect([
    notebook.sources(),
    workspace.others.get('q3/b.ipynb').sources()
  ]).toEqual([['a'], ['there']]);
});

describe('a run', () => {
  it('that fails in a new cell says how to fix that cell', async () => {
    const { use, kernel } = on([{ id: 'c0', source: '' }]);
    kernel.outputsOf = code => (code === 'x' ? [raised('NameError', 'x')] : []);
    expect((await use(executeCell, { code: 'x' })).text).toMatch(
      /NameError: x\n.*edit_cell \(cell_id "c0", run true\)/
    );
    for (const args of [{ code: 'x', scratch: true }, { code: '1' }]) {
      expect((await use(executeCell, args)).text).not.toContain('edit_cell');
    }
  });

  it.each([
    [[printed('careful', 'stderr')], false, /ran.\n\[stderr\] careful/],
    [[], false, /ran, with no output/],
    [[raised('ValueError', 'bad')], true, /failed.\nValueError: bad/],
    [{ status: 'not-run' }, true, /was not run/],
    [
      { status: 'kernel-lost', cause: 'restarted' },
      true,
      /was restarted, and all variables are lost/
    ]
  ])('that gives %j is reported as such', async (end, failed, text) => {
    const { use, kernel, notebook } = on([]);
    kernel.outputsOf = () => end;
    expect(await use(executeCell, { code: 'x', scratch: true })).toMatchObject({
      failed,
      text: expect.stringMatching(text)
    });
    expect(notebook.list).toEqual([]);
  });

  it('that prints too much is cut, and says how to read on from the cut', async () => {
    const { use, kernel, notebook } = on([]);
    kernel.outputsOf = () => [
      printed(Array.from({ length: 9000 }, (_, i) => `row ${i}`).join('\n'))
    ];
    const { text } = await use(executeCell, { code: 'dump()' });
    const [, last, offset] = /row (\d+)\n\[….*offset=(\d+)/.exec(text);
    const more = await use(readNotebook, {
      cell_ids: [notebook.list[0].id],
      offset: Number(offset)
    });
    expect(more.text).toMatch(
      new RegExp(`^row ${Number(last) + 1}\n[^]*repeat with offset=`)
    );
  });

  it('stores its value under a name that the cell itself defines, or says why not', async () => {
    const { use, kernel, notebook } = on([]);
    kernel.helpers['results.name_last_value'] = ({ code }) => {
      if (code === 'pass') {
        throw new Refusal('No expression.');
      }
      return { name: 'result_1', code: `result_1 = ${code}` };
    };
    expect(
      (await use(executeCell, { code: '1 + 1', store_result: true })).text
    ).toMatch(/stored as result_1/);
    expect(
      (await use(executeCell, { code: 'pass', store_result: true })).text
    ).toMatch(/No value was stored/);
    expect(notebook.sources()).toEqual(['result_1 = 1 + 1', 'pass']);
  });

  it.each([
    [{}, ['a', 'b', 'bad'], /^2 of 4 cells ran without error.\nCell c4 failed/],
    [{ scope: 'above' }, ['a'], /^1 of 1 cells/],
    [
      { scope: 'below', restart: true },
      ['b', 'bad'],
      /^The kernel was restarted. 1 of 3/
    ]
  ])(
    'of the notebook with %j ends at the first error',
    async (args, ran, text) => {
      const { use, kernel, notebook } = on([
        'a',
        { type: 'markdown', source: 'm' },
        'b',
        'bad',
        'c'
      ]);
      notebook.activeCellId = 'c3';
      kernel.outputsOf = code => (code === 'bad' ? [raised('Error', '')] : []);
      expect((await use(runNotebook, args)).text).toMatch(text);
      expect(kernel.ran).toEqual(ran);
    }
  );
});

it('pages through a notebook full of plots, missing no cell and sending no base64', async () => {
  const png = 'Ab1+'.repeat(75_000);
  const plots = Array.from({ length: 30 }, (_, i) => ({
    source: `plot(${i})\n`.repeat(60),
    outputs: [displayed({ 'image/png': png })]
  }));
  const { use } = on([
    ...plots,
    { type: 'markdown', source: `![](data:image/png;base64,${png})` }
  ]);
  const shown = [];
  for (let offset = 0; offset >= 0;) {
    const { text } = await use(readNotebook, { offset });
    expect(encode(text).length).toBeLessThan(4400);
    expect(text).not.toContain('Ab1+');
    shown.push(...text.match(/(?<=--- cell )\w+/g));
    offset = Number(
      /more cells; repeat with offset=(\d+)/.exec(text)?.[1] ?? -1
    );
  }
  expect(shown).toEqual(Array.from({ length: 31 }, (_, i) => `c${i + 1}`));
});

describe('a cell that gets another type', () => {
  const ran = {
    source: 'Some notes',
    outputs: [raised('SyntaxError', 'invalid syntax')],
    metadata: { tags: ['intro'], trusted: true, scrolled: true }
  };

  it('keeps its place, source and own metadata, and the model learns its id', async () => {
    const { use, notebook } = on(['above', ran, 'below']);
    const { text } = await use(editCell, {
      cell_id: 'c2',
      cell_type: 'markdown'
    });
    const { id, ...cell } = notebook.list[1].toJSON();
    expect(notebook.sources()).toEqual(['above', 'Some notes', 'below']);
    expect(cell).toEqual({
      cell_type: 'markdown',
      source: 'Some notes',
      metadata: { tags: ['intro'] }
    });
    expect(text).toContain(`Cell ${id} now reads`);
  });

  it('can be edited and run in the same call', async () => {
    const { use, kernel } = on([{ type: 'markdown', source: 'x = 1' }]);
    const edit = { cell_id: 'c1', find: '1', replace: '2', run: true };
    await use(editCell, { ...edit, cell_type: 'code' });
    expect(kernel.ran).toEqual(['x = 2']);
  });

  it.each([
    [{ editable: false }, { cell_type: 'raw' }, /locked/],
    [{ deletable: false }, { cell_type: 'raw' }, /locked/],
    [{}, { cell_type: 'code' }, /already/],
    [{}, { cell_type: 'raw', find: 'a' }, /"replace" is missing/],
    [{}, {}, /"replace" is missing/]
  ])('stays as it is with %j and %j', async (cell, edit, message) => {
    const { use, notebook } = on([{ source: 'a', ...cell }]);
    await expect(use(editCell, { cell_id: 'c1', ...edit })).rejects.toThrow(
      message
    );
    expect(notebook.list).toMatchObject([{ id: 'c1', type: 'code' }]);
  });
});
