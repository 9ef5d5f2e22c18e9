import { printed, raised } from '../../workspace/__tests__/memory';
import { toyParser } from '../../staleness/__tests__/toy-names';
import { call } from './scripted-model';
import { shielded } from './shielded';

const PRIVATE = {
  source: 'pay = 4711\ndef check 4712',
  private: true,
  executionCount: 1,
  outputs: [printed('4713')]
};
const CANARY = /471\d/;

describe('a private cell', () => {
  it.each([call('execute_cell', { cell_id: 'c1' }), call('run_notebook')])(
    'is shown to the user who approves it, and runs only as shown',
    async attempt => {
      const bench = shielded([PRIVATE]);
      bench.settings.autoApprove = [];
      bench.model.script(attempt, 'Done.');
      const turn = bench.ask('Go');
      const asked = await bench.question();
      expect(asked.realCode).toBe(PRIVATE.source);
      bench.notebook.list[0].source = 'pay = 4719';
      asked.answer({ choice: 'approve' });
      await turn;
      expect(bench.kernel.ran).toEqual([]);
      expect(JSON.stringify(bench.agent.shown.root.log.entries)).not.toMatch(
        CANARY
      );
    }
  );

  it('is known to exist, and can be run but not read or changed', async () => {
    const bench = shielded([PRIVATE, 'rate = 2']);
    bench.kernel.outputsOf = code =>
      code.includes('pay') ? [raised('Oops', '4714')] : [];
    const results = await bench.calls(
      call('read_notebook', { cell_ids: ['c1'] }),
      call('edit_cell', { cell_id: 'c1', find: 'pay', replace: 'x' }),
      call('delete_cells', { cell_ids: ['c1'] }),
      call('execute_cell', { cell_id: 'c1' }),
      call('run_notebook', {})
    );
    expect(results).toEqual([
      expect.stringContaining('# Private'),
      expect.stringContaining('is private'),
      expect.stringContaining('is private'),
      expect.stringMatching(/^Cell c1 failed.\n.*the cell is private/),
      expect.stringMatching(/^0 of 2 cells ran without error.\nCell c1 failed/)
    ]);
    expect(bench.kernel.ran).toEqual([PRIVATE.source, PRIVATE.source]);
    expect(bench.sent()).toContain('pay: private\\nrate: int 2');
    expect(bench.sent()).not.toMatch(CANARY);
  });

  it('is hidden in a notebook that is read as a file', async () => {
    const cell = {
      cell_type: 'code',
      source: PRIVATE.source,
      outputs: PRIVATE.outputs,
      metadata: { tags: ['sidecell-private'] }
    };
    const files = { 'b.ipynb': JSON.stringify({ cells: [cell] }) };
    const [text] = await shielded([], { files }).calls(
      call('read_file', { path: 'b.ipynb' })
    );
    expect(text).toContain('# Private');
    expect(text).not.toMatch(CANARY);
  });

  it("is cut from other code's tracebacks and warnings", async () => {
    const bench = shielded([PRIVATE, 'check']);
    const own = 'Cell In[2], line 1\n----> 1 check';
    bench.kernel.outputsOf = code =>
      code === 'check'
        ? [
            raised('ValueError', '4714', [
              own,
              'Cell In[1], line 2\n----> 2 4715'
            ])
          ]
        : [
            printed('x.py:2: Warning\n  def check 4712\n', 'stderr'),
            raised('ValueError', '4714', [
              'Cell In[9]\n\x1b[32m----> 2\x1b[0m def check 4712'
            ])
          ];
    const [inCell] = await bench.calls(
      call('execute_cell', { cell_id: 'c2' }),
      call('execute_cell', { code: 'other', scratch: true }),
      call('read_notebook', {})
    );
    expect(inCell).toMatch(/1 check\nValueError: \(private\)/);
    expect(bench.sent()).not.toMatch(CANARY);
  });

  it('leaves alone a library traceback that has one of its lines', () => {
    const { shield } = shielded([{ ...PRIVATE, source: 'else:' }]);
    const error = raised('KeyError', 'a', ['File ~/lib/x.py:3\n   2 else:']);
    expect(shield.outputs('c2', [error])).toEqual([error]);
  });
});

describe('the variables of a private cell', () => {
  const summaries = async ({ shield }) =>
    (
      await shield.kernel.call(
        'variables.summarize',
        {},
        new AbortController().signal
      )
    ).summaries;

  it('are kept from every tool', async () => {
    const bench = shielded([PRIVATE]);
    Object.assign(bench.kernel.helpers, {
      'variables.describe': ({ names }) =>
        names.map(name => ({
          found: true,
          text: bench.kernel.variables[name]
        })),
      'tables.describe': () => '4714',
      'results.keep_output': () => 'result_4715',
      'undo.begin': () => ({ process: 'first' }),
      'undo.end': () => ({
        recorded: true,
        names: ['pay'],
        more: 0,
        variables: bench.kernel.helpers['variables.summarize'](),
        data: [
          {
            name: 'pay',
            warning: false,
            facts: [
              { kind: 'renamed', warning: false, column: 'a', to: '4716' }
            ],
            more: 0
          }
        ]
      })
    });
    const [inspected, frame, transformed] = await bench.calls(
      call('inspect_variables', { names: ['rate', 'ｐay'] }),
      call('read_dataframe', { path: 'pay' }),
      call('transform_data', { data: 'pay', steps: [{ sort: ['a'] }] }),
      call('execute_cell', { cell_id: 'c1', store_result: true })
    );
    expect(inspected).toMatch(/^int 2\n\n.*private cell/);
    expect(frame).toContain('private cell');
    expect(transformed).toContain('private cell');
    expect(bench.sent()).not.toMatch(CANARY);
  });

  it('stay hidden once the cell is edited or deleted, but not once it is untagged', async () => {
    const bench = shielded([PRIVATE]);
    const [cell] = bench.notebook.list;
    await summaries(bench);
    cell.source = 'other = 1';
    expect((await summaries(bench)).pay).toBe('private');
    bench.notebook.list = [];
    expect((await summaries(bench)).pay).toBe('private');
    bench.notebook.list = [Object.assign(cell, { private: false })];
    expect((await summaries(bench)).pay).toBe('int 4711');
  });

  it('include what it changes through a function', async () => {
    const bench = shielded(['def load !pay', { ...PRIVATE, source: 'load' }]);
    expect(await summaries(bench)).toEqual({ pay: 'private', rate: 'int 2' });
  });

  it.each([
    ['does not parse', 'pay = (', toyParser, 'int 2'],
    ['may define anything', '*', toyParser, 'private'],
    [
      'cannot be sent to the parser',
      'pay = 1',
      () => Promise.reject(new Error('Down')),
      'private'
    ]
  ])('are hidden too where the cell %s', async (_, source, parse, rate) => {
    const bench = shielded([{ ...PRIVATE, source }], { parse });
    expect(await summaries(bench)).toEqual({ pay: 'private', rate });
  });
});

describe('a secret', () => {
  const SOURCE = 'password = "hunter4711"\nn = 1';
  const maskIn = text => /\[secret \w+\]/.exec(text)[0];

  it('survives edits of its cell and of its file that repeat its mask', async () => {
    const bench = shielded([SOURCE], { files: { 'a.py': SOURCE } });
    bench.kernel.variables = {};
    const mask = maskIn(
      (await bench.calls(call('read_file', { path: 'a.py' })))[0]
    );
    await bench.calls(
      call('edit_cell', {
        cell_id: 'c1',
        replace: `password = "${mask}"\nn = 2`
      }),
      call('edit_cell', {
        cell_id: 'c1',
        find: `"${mask}"\n`,
        replace: `"${mask}" # db\n`
      }),
      call('write_file', {
        path: 'a.py',
        content: `n = 2\npassword = "${mask}"`
      }),
      call('edit_file', {
        path: 'a.py',
        find: `password = "${mask}"`,
        replace: `pwd = "${mask}"`
      })
    );
    expect(bench.notebook.sources()).toEqual([
      'password = "hunter4711" # db\nn = 2'
    ]);
    expect(await bench.workspace.files.read('a.py')).toBe(
      'n = 2\npwd = "hunter4711"'
    );
    expect(bench.sent()).not.toMatch(CANARY);
  });

  it('is never replaced by a mask that stands for nothing there', async () => {
    const bench = shielded([SOURCE]);
    const code = 'password = "[secret 000000]"';
    await bench.calls(
      call('edit_cell', { cell_id: 'c1', replace: code }),
      call('insert_cell', { source: code })
    );
    expect(bench.statuses()).toEqual(['error', 'error']);
    expect(bench.notebook.sources()).toEqual([SOURCE]);
  });
});

describe('stale cells', () => {
  const ran = (...sources) =>
    sources.map((source, at) => ({ source, executionCount: at + 1 }));

  it('are told to the model once, and run by their scope', async () => {
    const bench = shielded(ran('a = 1', 'b = a', 'c = 1'));
    await bench.calls(
      call('edit_cell', { cell_id: 'c1', replace: 'a = 2' }),
      call('read_notebook', {})
    );
    const updates = () => bench.entries('observed').map(entry => entry.text);
    expect(updates().slice(1)).toEqual([
      '<notebook_changes>\nStale cells: c1 (edited since it ran); c2 (a from c1)\n</notebook_changes>'
    ]);
    const stale = call('run_notebook', { scope: 'stale' });
    expect((await bench.calls(stale, stale))[1]).toMatch(
      /^No cell is stale.* after a restart, use the scope all/
    );
    expect(bench.kernel.ran).toEqual(['a = 2', 'b = a']);
    expect(updates().at(-1)).toContain('No cell is stale');
  });

  it('are in the first overview with missing names, but for the names in a private cell', async () => {
    const cells = ran('early', 'early = gone', 'k = 1');
    const bench = shielded([
      ...cells,
      { source: 'k x4711', private: true, executionCount: 1 }
    ]);
    await bench.calls(call('read_notebook', {}));
    expect(bench.entries('observed')[0].text).toContain(
      'Stale cells: c4\nWould fail in a new kernel: c1 uses early before c2 defines it; c2 uses gone, which no cell above defines\n</notebook>'
    );
  });
});
