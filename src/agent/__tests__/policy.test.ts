import { builtIn, projectWith } from '../../modes/__tests__/projects';
import { setUp } from './bench';
import { all, call } from './scripted-model';

const cautious = (cells = ['rate = 0.1']) =>
  setUp({ cells, settings: { autoApprove: ['read'] } });
const edit = (replace, more = {}) =>
  call('edit_cell', { cell_id: 'c1', replace, ...more });
const APPROVE = { choice: 'approve' };

describe('approval', () => {
  it('is needed for all but reading, and nothing is written before it', async () => {
    const { ask, model, question, notebook, kernel } = cautious();
    model.script(
      all(call('read_notebook'), call('execute_cell', { code: 'x' })),
      'Done.'
    );
    const turn = ask('Go');
    const asked = await question();
    expect(asked.effects).toEqual(['edit', 'execute']);
    expect([notebook.sources(), kernel.ran]).toEqual([['rate = 0.1'], []]);
    asked.answer(APPROVE);
    await turn;
    expect(kernel.ran).toEqual(['x']);
  });

  it('goes by what a call does, not by its name', async () => {
    const { ask, model, question, agent } = setUp({
      cells: ['a'],
      settings: { autoApprove: ['edit'] }
    });
    model.script(all(edit('b'), edit('c', { run: true })));
    void ask('Go');
    expect((await question()).effects).toEqual(['execute']);
    await agent.shown.stop();
  });

  it('that is refused leaves nothing behind, and tells the model why', async () => {
    const { ask, model, question, notebook, statuses, results } = cautious();
    model.script(all(call('insert_cell', { source: 'x' }), edit('y')), 'Fine.');
    const turn = ask('Go');
    (await question()).answer({ choice: 'reject', reason: 'Use Polars' });
    await turn;
    expect(notebook.sources()).toEqual(['rate = 0.1']);
    expect(statuses()).toEqual(['rejected', 'skipped']);
    expect(results()[0].text).toContain('Use Polars');
  });

  it('for the task lasts for that task alone, and changes no setting', async () => {
    const { ask, model, question, agent, settings, statuses } = cautious();
    model.script(edit('a'), edit('b'), 'Done.', edit('c'));
    const turn = ask('Go');
    (await question()).answer({ choice: 'allow-for-task' });
    await turn;
    expect(statuses()).toEqual(['ok', 'ok']);
    void agent.newTask('a.ipynb').send('Again');
    expect((await question()).effects).toEqual(['edit']);
    expect(settings.autoApprove).toEqual(['read']);
    await agent.shown.stop();
  });

  it('for the task can be revoked, which going back in the chat does not undo', async () => {
    const { ask, model, question, agent, entries } = cautious();
    model.script(edit('a', { run: true }), 'Done.', 'Yes.');
    const turn = ask('Go');
    (await question()).answer({ choice: 'allow-for-task' });
    await turn;
    await ask('Sure?');
    agent.shown.revoke({ effect: 'execute' });
    model.script(edit('b', { run: true }));
    void agent.shown.rewind(entries('user').at(-1).index, 'Again');
    expect((await question()).effects).toEqual(['execute']);
    await agent.shown.stop();
  });

  it.each([
    ['![](https://example.org/?rows=1)', true],
    ['![a][b]\n\n[b]: https://example.org/', true],
    ['![](//example.org/a.png)', true],
    ['<img\nsrc="https://example.org/">', true],
    ['![Sales](figures/売上.png) ![](attachment:a.png)', false],
    ['See [the source](https://example.org/).', false]
  ])('is needed, or not, for a Markdown cell with %j', async (source, asks) => {
    const { ask, model, question, agent, entries } = setUp();
    model.script(call('insert_cell', { source, cell_type: 'markdown' }), 'Ok.');
    await Promise.race([ask('Go'), question()]);
    expect(entries('asked').length > 0).toBe(asks);
    await agent.shown.stop();
  });

  it.each([
    ['![](//x.org/a)', '![](//x.org/a) Sales', false],
    ['<img src="//x.org/a">', '# Sales\n<img src="//x.org/a">', false],
    ['![](//x.org/a)', '![](//x.org/a?rows=1)', true],
    ['<img src="//x.org/>">', '<img src="//x.org/>1">', true],
    ['![a][b]\n\n[b]: //x.org/', '![a][b]\n\n[b]: //x.org/1', true]
  ])('is needed, or not, to turn %j into %j', async (source, text, asks) => {
    const { ask, model, question, agent, entries } = setUp({
      cells: [{ source, type: 'markdown' }]
    });
    model.script(edit(text), 'Ok.');
    await Promise.race([ask('Go'), question()]);
    expect(entries('asked').length > 0).toBe(asks);
    await agent.shown.stop();
  });

  it('warns of code that reads in another order than it runs', async () => {
    const { ask, model, question, agent } = setUp();
    model.script(call('execute_cell', { code: 'x = "\u202e"' }));
    void ask('Go');
    expect((await question()).caution).toMatch(/reorder text/);
    await agent.shown.stop();
  });

  it('is asked for whatever the settings when a comment stands in for code', async () => {
    const source = Array.from({ length: 80 }, (_, i) => `x${i} = ${i}`).join(
      '\n'
    );
    const { ask, model, question, notebook } = setUp({ cells: [source] });
    model.script(edit('a\nb\nc\n# ... remainder as before'), 'Sorry.');
    const turn = ask('Go');
    const asked = await question();
    expect(asked.caution).toMatch(/stand in for code: 80 lines would become 4/);
    asked.answer({ choice: 'reject', reason: '' });
    await turn;
    expect(model.last()).toMatch(/give that part as find/);
    expect(notebook.sources()).toEqual([source]);
  });
});

describe("the user's own edit", () => {
  it.each([
    ['an edit', edit('rate = 0.2')],
    ['a deletion', call('delete_cells', { cell_ids: ['c1'] })],
    ['a run', call('execute_cell', { cell_id: 'c1' })],
    ['a run of all', call('run_notebook')]
  ])('made while %s awaits approval wins', async (_, reply) => {
    const { ask, model, question, notebook, kernel } = cautious();
    model.script(reply, 'I see.');
    const turn = ask('Go');
    const asked = await question();
    notebook.list[0].source = 'rate = 0.25';
    asked.answer(APPROVE);
    await turn;
    expect([notebook.sources(), kernel.ran]).toEqual([['rate = 0.25'], []]);
    expect(model.last()).toMatch(
      /The user has changed this cell[^]*rate = 0.25/
    );
  });

  it('made while the model thinks wins, until the model has been told', async () => {
    const { ask, model, notebook, statuses } = setUp({ cells: ['rate = 0.1'] });
    const thinking = () => {
      notebook.list[0].source = 'rate = 0.25';
      return edit('rate = 0.2');
    };
    model.script(thinking, edit('rate = 0.25  # yours'), 'Done.');
    await ask('Go');
    expect(statuses()).toEqual(['error', 'ok']);
  });

  it('that an outline did not show must be read first', async () => {
    const cells = Array.from({ length: 60 }, (_, i) =>
      `x${i} = 1\n`.repeat(20)
    );
    const { ask, model, notebook, statuses } = setUp({ cells });
    const replace = call('edit_cell', {
      cell_id: 'c30',
      find: 'x29 = 1\nrate',
      replace: 'rate'
    });
    model.script(
      'Hello.',
      replace,
      call('read_notebook', { cell_ids: ['c30'] }),
      replace,
      'Done.'
    );
    await ask('Hi');
    notebook.cell('c30').source += 'rate = 0.25';
    notebook.list.forEach(cell => (cell.executionCount = 1));
    await ask('Change it');
    expect(statuses()).toEqual(['error', 'ok', 'ok']);
  });

  it('made while the cell runs is not taken as known', async () => {
    const { ask, model, notebook, kernel, statuses } = setUp({ cells: ['a'] });
    kernel.outputsOf = () => {
      notebook.list[0].source = 'mine';
      return [];
    };
    model.script(
      all(call('execute_cell', { cell_id: 'c1' }), edit('b')),
      'I see.'
    );
    await ask('Go');
    expect([statuses(), notebook.sources()]).toEqual([
      ['ok', 'error'],
      ['mine']
    ]);
  });
});

it("never takes a deleted cell's id for the start of another's", async () => {
  const { ask, model, notebook } = setUp({
    cells: ['a', { id: 'c10', source: 'b' }]
  });
  model.script(() => (notebook.list.shift(), edit('x')), 'It is gone.');
  await ask('Go');
  expect(model.last()).toContain('Cell c1 has been deleted.');
  expect(notebook.sources()).toEqual(['b']);
});

describe('a mode', () => {
  it.each(['explain', 'ask'])(
    'like %s changes nothing, whatever is approved',
    async mode => {
      const { ask, model, notebook, kernel, workspace, statuses } = setUp({
        cells: ['a']
      });
      const attempts = [
        edit('b'),
        call('execute_cell', { code: 'open("out.txt","w")', scratch: true }),
        call('attempt_completion', { result: 'Done', command: 'rm x' })
      ];
      for (const attempt of attempts) {
        model.script(attempt, 'Sorry.');
        await ask('Go', mode);
        expect(model.last()).toContain(`The ${mode} mode cannot`);
      }
      expect(statuses()).toEqual(['error', 'error', 'error']);
      expect([
        notebook.sources(),
        kernel.ran,
        workspace.shell.commands
      ]).toEqual([['a'], [], []]);
      expect(model.requests[0].tools.map(tool => tool.name)).not.toContain(
        'edit_cell'
      );
    }
  );

  it.each([
    call('switch_mode', { mode: 'code' }),
    call('new_task', { mode: 'code', message: 'Edit' })
  ])('that changes nothing is left only with the user (%#)', async reply => {
    const { ask, model, question, agent } = setUp();
    model.script(reply);
    void ask('Build it', 'ask');
    expect((await question()).caution).toMatch(/changes nothing/);
    await agent.shown.stop();
  });

  it('that edits only Markdown edits Markdown cells and files, and names its pattern', async () => {
    const { ask, model, notebook, statuses } = setUp({ cells: ['a', ''] });
    model.script(
      call('insert_cell', { source: '# Plan', cell_type: 'markdown' }),
      call('write_file', { path: 'plan.md', content: 'Plan' }),
      call('write_file', { path: 'plan.md/../run.py', content: 'x' }),
      edit('b'),
      'Sorry.'
    );
    await ask('Plan', 'architect');
    expect(statuses()).toEqual(['ok', 'ok', 'error', 'error']);
    expect(notebook.sources()).toEqual(['a', '# Plan']);
    const { fileRegex } = builtIn('architect').groups.find(
      group => group.name === 'edit'
    );
    expect(model.last()).toContain(fileRegex);
  });

  it('without the right to edit runs only scratch code', async () => {
    const runner = {
      ...builtIn('code'),
      slug: 'runner',
      groups: [{ name: 'execute' }]
    };
    const project = projectWith({ modes: [builtIn('code'), runner] });
    const { ask, model, kernel } = setUp({ project });
    model.script(
      call('execute_cell', { code: 'a' }),
      call('execute_cell', { code: 'b', scratch: true }),
      'Done.'
    );
    await ask('Go', 'runner');
    expect(kernel.ran).toEqual(['b']);
  });

  it('that the user picks during an approval binds that call', async () => {
    const { ask, model, question, notebook, agent } = cautious();
    model.script(edit('b'), 'Sorry.');
    const turn = ask('Go');
    const asked = await question();
    agent.shown.root.setMode('explain');
    asked.answer(APPROVE);
    await turn;
    expect(notebook.sources()).toEqual(['rate = 0.1']);
  });

  it('that is switched to brings its prompt, tools and profile', async () => {
    const bench = setUp({ settings: { modeProfiles: { explain: 'small' } } });
    const { ask, model, connected } = bench;
    model.script(
      call('switch_mode', { mode: 'nope' }),
      call('switch_mode', { mode: 'explain' }),
      'Done.'
    );
    await ask('Go');
    expect(model.last(1)).toMatch(/no mode "nope".*architect/);
    expect(model.requests[2].system).toContain(
      builtIn('explain').roleDefinition
    );
    expect(model.requests[2].tools.length).toBeLessThan(
      model.requests[1].tools.length
    );
    expect(connected.at(-1)).toBe('small');
    expect((await (await bench.reload()).open()).root.log.state.mode).toBe(
      'explain'
    );
  });

  it('that breaks pauses its task, which goes on once it is mended', async () => {
    const { ask, model, agent, host, notebook } = setUp({ cells: ['a'] });
    const good = await host.loadProject();
    model.script('Hello.', call('edit_cell', { cell_id: 'c1', replace: 'b' }));
    await ask('Hi', 'explain');
    const modes = good.modes.filter(({ slug }) => slug !== 'explain');
    host.loadProject = async () => ({ ...good, modes, warnings: ['A typo.'] });
    expect(await ask('Edit')).toMatchObject({
      status: 'error',
      text: expect.stringMatching(/"explain" is broken[^]*A typo/)
    });
    host.loadProject = async () => good;
    model.script('I cannot.');
    expect(await agent.shown.resume()).toMatchObject({ status: 'done' });
    expect(notebook.sources()).toEqual(['a']);
  });
});

describe('the tools on offer', () => {
  const offered = async parts => {
    const { ask, model } = setUp(parts);
    model.script('Hello.');
    await ask('Hi');
    return model.requests[0].tools.map(tool => tool.name);
  };

  it('are six in a small window', async () => {
    expect(
      (
        await offered({ contextWindow: 8000, profile: { compact: null } })
      ).sort()
    ).toEqual([
      'attempt_completion',
      'edit_cell',
      'execute_cell',
      'insert_cell',
      'read_dataframe',
      'read_notebook'
    ]);
  });

  it('lack what is switched off or cannot work', async () => {
    const usual = await offered({});
    const fewer = await offered({
      settings: { todoList: false, disabledTools: ['execute_command'] }
    });
    expect(usual.filter(name => !fewer.includes(name))).toEqual([
      'execute_command',
      'update_todo_list'
    ]);
    expect(usual).not.toContain('use_skill');
  });

  it("are named when the model calls one of Roo Code's", async () => {
    const { ask, model } = setUp();
    model.script(call('apply_diff', { path: 'a.py' }), 'Sorry.');
    await ask('Go');
    expect(model.last()).toMatch(/counterpart is edit_file/);
  });

  it.each([
    ['<tool_call>{"name": "list_files"}</tool_call>', 'Write <tool_name>'],
    ['<tool_result>4.2</tool_result>', 'made no call']
  ])('are explained to a model that writes %s', async (reply, advice) => {
    const { ask, model, profile } = setUp();
    profile.protocol = 'xml';
    model.script(reply, 'Sorry.');
    await ask('Go');
    expect(model.last()).toContain(advice);
  });

  it('can change protocol in the middle of a task', async () => {
    const { ask, model, profile, kernel } = setUp();
    model.script(call('execute_cell', { code: 'a' }), 'One.');
    await ask('Go');
    profile.protocol = 'xml';
    model.script(
      '<execute_cell><code>print(1 < 2)</code></execute_cell>',
      'Two.'
    );
    await ask('Again');
    expect(kernel.ran).toEqual(['a', 'print(1 < 2)']);
    expect(model.requests[2].tools).toEqual([]);
    expect(model.requests[2].messages[1].text).toContain('<execute_cell>');
  });
});
