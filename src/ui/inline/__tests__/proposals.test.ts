import { setUp } from '../../../agent/__tests__/bench';
import { all, call } from '../../../agent/__tests__/scripted-model';
import { Proposals } from '../proposals';
import { sketchesOfCall } from '../sketch';

const edit = (id, replace, more = {}) =>
  call('edit_cell', { cell_id: id, replace, ...more });

/** A turn that waits at its first question. */
async function proposing(cells, ...script) {
  const bench = setUp({ cells, settings: { autoApprove: ['read'] } });
  bench.model.script(...script, 'Done.');
  const proposals = Proposals.of(await bench.open());
  const turn = bench.ask('Go');
  const asked = await bench.question();
  const shown = () => proposals.in(bench.notebook);
  const next = () =>
    bench.until(
      ({ activity }) => activity.question !== asked && activity.question
    );
  return { ...bench, proposals, turn, asked, shown, next };
}

describe('an amended change', () => {
  it('is what is written, run, logged and reported, wherever it is approved', async () => {
    const { proposals, shown, asked, turn, notebook, kernel, entries, model } =
      await proposing(['rate = 0.1'], edit('c1', 'rate = 0.2', { run: true }));
    proposals.amend(shown()[0], 'rate = 0.3');
    expect(notebook.sources()).toEqual(['rate = 0.1']);
    expect(asked.amendment.view).toMatchObject({ code: 'rate = 0.3' });
    asked.answer({ choice: 'approve' });
    await turn;
    expect([notebook.sources(), kernel.ran]).toEqual([
      ['rate = 0.3'],
      ['rate = 0.3']
    ]);
    expect(entries('tool-started')[0]).toMatchObject({
      code: 'rate = 0.3',
      changes: [{ before: 'rate = 0.1', after: 'rate = 0.3' }]
    });
    expect(model.last()).toMatch(/^The user amended.*c1:\nrate = 0\.3\n/);
  });

  it('is refused if the user has changed the cell meanwhile', async () => {
    const { proposals, shown, turn, notebook, model } = await proposing(
      ['rate = 0.1'],
      edit('c1', 'rate = 0.2')
    );
    proposals.amend(shown()[0], 'rate = 0.3');
    notebook.cell('c1').source = 'rate = 0.25';
    proposals.accept(shown(), false);
    await turn;
    expect(notebook.sources()).toEqual(['rate = 0.25']);
    expect(model.last()).toMatch(/nothing was done[^]*rate = 0\.25/);
    expect(model.last()).not.toContain('amended');
  });

  it('counts as rejected if nothing of it is left', async () => {
    const { proposals, shown, turn, kernel, statuses } = await proposing(
      ['a'],
      edit('c1', 'b', { run: true })
    );
    proposals.amend(shown()[0], 'a');
    proposals.accept(shown(), false);
    await turn;
    expect([statuses(), kernel.ran]).toEqual([['rejected'], []]);
  });

  it('goes to the model with the instruction that refines it', async () => {
    const { proposals, shown, turn, notebook, model } = await proposing(
      ['a'],
      edit('c1', 'b')
    );
    proposals.amend(shown()[0], 'mine');
    proposals.refine('shorter');
    await turn;
    expect(notebook.sources()).toEqual(['a']);
    expect(model.last()).toMatch(/said: shorter\nNothing was applied[^]*mine/);
  });
});

describe('a reply with several changes', () => {
  const three = () =>
    proposing(
      ['a', 'b', 'c'],
      all(
        edit('c1', 'A'),
        edit('c2', 'B', { find: 'b' }),
        call('insert_cell', { source: 'D' })
      )
    );

  it('shows them all, and is accepted at once', async () => {
    const { proposals, shown, turn, notebook } = await three();
    expect(shown().map(it => [it.stage, it.anchor, it.text])).toEqual([
      ['asking', 'c1', 'A'],
      ['next', 'c2', 'B'],
      ['next', 'c3', 'D']
    ]);
    proposals.accept(shown(), false);
    await turn;
    expect(notebook.sources()).toEqual(['A', 'B', 'c', 'D']);
    expect(shown()).toEqual([]);
  });

  it('is decided cell by cell, in any order', async () => {
    const { proposals, shown, turn, notebook, statuses } = await three();
    const [first, second, third] = shown();
    proposals.amend(third, 'E');
    proposals.accept([third, second], true);
    expect(notebook.sources()).toEqual(['a', 'b', 'c']);
    proposals.reject([first], true);
    await turn;
    expect(notebook.sources()).toEqual(['a', 'B', 'c', 'E']);
    expect(statuses()).toEqual(['rejected', 'ok', 'ok']);
  });

  it('leaves nothing behind when all is rejected', async () => {
    const { proposals, shown, turn, notebook, statuses } = await three();
    proposals.reject(shown(), false);
    await turn;
    expect(notebook.sources()).toEqual(['a', 'b', 'c']);
    expect(statuses()).toEqual(['rejected', 'skipped', 'skipped']);
  });

  it('keeps a rejection although edits are allowed afterwards', async () => {
    const { proposals, shown, asked, turn, notebook } = await three();
    proposals.reject([shown()[1]], true);
    asked.answer({ choice: 'allow-for-task' });
    await turn;
    expect(notebook.sources()).toEqual(['A', 'b', 'c', 'D']);
  });

  it.each([
    ['a warning', 'x = 1\ny = 2\nz = 3', edit('c2', 'x = 0\n# ... as before')],
    ['a second change to a cell', 'b', edit('c1', 'unseen')]
  ])(
    'asks again about %s that the user has not seen',
    async (_, source, second) => {
      const { proposals, shown, next, notebook, agent } = await proposing(
        ['a', source],
        all(edit('c1', 'A'), second)
      );
      proposals.accept(shown(), false);
      await next();
      expect(notebook.sources()).toEqual(['A', source]);
      expect(shown()).toMatchObject([{ stage: 'asking', verdict: undefined }]);
      await agent.shown.stop();
    }
  );

  it('deletes only the cells whose deletion is accepted', async () => {
    const { proposals, shown, turn, notebook, model } = await proposing(
      ['a', 'b', 'c'],
      call('delete_cells', { cell_ids: ['c1', 'c2', 'c3'] })
    );
    proposals.reject(
      shown().filter(it => it.anchor === 'c2'),
      true
    );
    proposals.accept(shown(), false);
    await turn;
    expect(notebook.sources()).toEqual(['b']);
    expect(model.last()).toMatch(
      /cell c2, which stays as it was.\nDeleted c1, c3\./
    );
  });
});

it('sketches a call at every point of its stream, and no call that leaves no cell', () => {
  const { notebook } = setUp({ cells: ['a', 'b'] });
  const sketch = (name, json) =>
    sketchesOfCall({ id: '1', name, arguments: json }, notebook);
  const json = JSON.stringify({ cell_id: 'c2', replace: 'x = "\\n"\ny' });
  for (let end = 0; end <= json.length; end++) {
    for (const { anchor, after } of sketch('edit_cell', json.slice(0, end))) {
      expect([anchor, 'x = "\\n"\ny'.startsWith(after)]).toEqual(['c2', true]);
    }
  }
  expect(sketch('edit_cell', json)).toHaveLength(1);
  expect(sketch('edit_cell', '{"cell_id":"nope","replace":""}')).toEqual([]);
  expect(sketch('execute_cell', '{"code":"x","scratch":true}')).toEqual([]);
  expect(sketch('insert_cell', '{"source":"x","notebook":"b.ipynb"}')).toEqual(
    []
  );
});

it('shows a change of type as one edit of the cell, which can be amended', async () => {
  const { proposals, shown, turn, notebook } = await proposing(
    ['notes'],
    call('edit_cell', { cell_id: 'c1', cell_type: 'markdown' })
  );
  expect(shown()).toMatchObject([
    { kind: 'edit', anchor: 'c1', before: 'notes', converts: true }
  ]);
  proposals.amend(shown()[0], '# Notes');
  proposals.accept(shown(), false);
  await turn;
  expect(notebook.list).toMatchObject([
    { type: 'markdown', source: '# Notes' }
  ]);
});

it('reads the notebook once for all proposals of a reply', async () => {
  const { shown, notebook } = await proposing(
    ['a', 'b', 'c'],
    all(edit('c1', 'A'), edit('c2', 'B'), edit('c3', 'C'))
  );
  const reads = jest.spyOn(notebook, 'cells');
  expect(shown().map(item => item.after)).toEqual(['A', 'B', 'C']);
  expect(reads).toHaveBeenCalledTimes(1);
});
