import { MemoryWorkspace } from '../../workspace/__tests__/memory';
import { NEVER, setUp } from './bench';
import { all, call } from './scripted-model';

const run = code => call('execute_cell', { code });
const RUNS = [
  ['a new cell', run('drop()')],
  ['scratch code', call('execute_cell', { code: 'drop()', scratch: true })],
  ['an existing cell', call('execute_cell', { cell_id: 'c1' })],
  ['an edit', call('edit_cell', { cell_id: 'c1', replace: 'b', run: true })],
  ['the notebook', call('run_notebook')]
];

/** The agent's code waits behind the user's. */
async function waiting(step) {
  const bench = setUp({ cells: ['a'] });
  bench.model.script(() => {
    bench.kernel.status = 'busy';
    return step;
  }, 'Done.');
  const turn = bench.ask('Go');
  await bench.until(task => task.activity.phase.queued);
  return { ...bench, turn };
}

describe('code that waits for a busy kernel', () => {
  it.each(RUNS)('is withdrawn by Stop: %s', async (_, step) => {
    const { agent, kernel, results } = await waiting(step);
    await agent.shown.stop();
    kernel.status = 'idle';
    await kernel.whenFree();
    expect([kernel.ran, kernel.interrupts]).toEqual([[], 0]);
    expect(results()).toMatchObject([
      { status: 'stopped', text: expect.stringContaining('has not run') }
    ]);
  });

  it.each(RUNS)('is withdrawn by a message: %s', async (_, step) => {
    const { ask, kernel, results, model } = await waiting(step);
    await ask('Do not run that');
    expect(kernel.ran).toEqual([]);
    expect(results()[0].text).toMatch(/not run, because the user has sent/);
    expect(model.last()).toContain('Do not run that');
  });

  it.each(RUNS)('is recorded for undo only as it runs: %s', async (_, step) => {
    const { entries, kernel, turn } = await waiting(step);
    expect(entries('run-started')).toEqual([]);
    kernel.status = 'idle';
    await turn;
    expect(entries('run-started')).toHaveLength(1);
    expect(kernel.ran).toHaveLength(1);
  });

  it('does not run if the user edits it meanwhile', async () => {
    const { kernel, notebook, turn, statuses } = await waiting(RUNS[2][1]);
    notebook.cell('c1').source = 'half typed';
    kernel.status = 'idle';
    await turn;
    expect([kernel.ran, statuses()]).toEqual([[], ['error']]);
  });
});

describe('code that ignores the interrupt', () => {
  async function ignoring() {
    const bench = setUp();
    const { kernel, agent, model } = bench;
    let end;
    const done = new Promise(resolve => (end = resolve));
    kernel.runScratch = () => {
      queueMicrotask(() => void agent.shown.stop());
      return { done, outputs: () => [], interrupt() {}, onInput() {} };
    };
    model.script(run('stubborn()'), 'Fine.');
    await bench.ask('Go');
    const card = () => agent.shown.root.log.rows.find(row => row.call);
    return { ...bench, end, card };
  }

  it.each([
    ['ok', 'ran-on', 'has run to its end'],
    ['error', 'stopped', 'was interrupted']
  ])('is still running until it ends as %s', async (outcome, status, news) => {
    const { ask, card, end, model, until } = await ignoring();
    expect(card().end.status).toBe('running');
    end({ status: outcome });
    await until(() => card().lateEnd);
    expect(card().lateEnd.status).toBe(status);
    await ask('And?');
    expect(model.last()).toContain(news);
  });

  it('has an unknown outcome after a reload', async () => {
    const { open } = await (await ignoring()).reload();
    const { rows } = (await open()).root.log;
    expect(rows.find(row => row.call).lateEnd.status).toBe('unknown');
  });
});

describe('a waiting message', () => {
  it('holds back the second of two calls', async () => {
    const { ask, model, kernel, statuses } = setUp();
    kernel.outputsOf = () => (void ask('Do not do step two'), []);
    model.script(all(run('one'), run('two'), run('three')), 'Fine.');
    await ask('Go');
    expect(kernel.ran).toEqual(['one']);
    expect(statuses()).toEqual(['ok', 'skipped', 'skipped']);
    expect(model.last()).toContain('Do not do step two');
  });

  it('holds back all calls of a reply that was streaming', async () => {
    const { agent, ask, model, notebook, statuses } = setUp({ cells: ['a'] });
    model.script(
      () => {
        agent.shown.inbox.add({ text: 'Explain', mode: { slug: 'ask' } });
        agent.shown.inbox.add({ text: 'Keep it' });
        return call('delete_cells', { cell_ids: ['c1'] });
      },
      'Kept.',
      'Explained.'
    );
    await ask('Go');
    expect([notebook.sources(), statuses()]).toEqual([['a'], ['skipped']]);
    expect(model.last(1)).toContain('Keep it');
  });

  it('holds back nothing if it is a cell action with a turn of its own', async () => {
    const { agent, ask, model, kernel } = setUp();
    model.script(
      () => {
        agent.shown.inbox.add({ text: 'Explain', mode: { slug: 'ask' } });
        return run('one');
      },
      'Ran.',
      'Explained.'
    );
    await ask('Go');
    expect(kernel.ran).toEqual(['one']);
  });

  it('does not overrule an approval that the user gives after it', async () => {
    const { ask, model, kernel, question } = setUp({
      settings: { autoApprove: [] }
    });
    model.script(run('one'), 'Fine.');
    const turn = ask('Go');
    const asked = await question();
    void ask('Then plot it');
    await new Promise(setImmediate);
    asked.answer({ choice: 'approve' });
    await turn;
    expect(kernel.ran).toEqual(['one']);
  });
});

it.each(['stopped', 'cut off'])(
  'the model gets the text of a %s reply',
  async how => {
    const { agent, ask, model, until } = setUp();
    let fail;
    const hold =
      how === 'stopped' ? NEVER : new Promise((_, no) => (fail = no));
    model.script({ text: 'A: drop. B: fill', hold }, 'Filled.');
    const turn = ask('Options?');
    await until(task => task.activity.phase.draft?.text);
    await (fail ? fail(new Error('Connection lost')) : agent.shown.stop());
    await turn;
    await ask('Do option B');
    expect(model.requests[1].messages.slice(1)).toMatchObject([
      { role: 'assistant', text: 'A: drop. B: fill' },
      { role: 'user', text: expect.stringMatching(/cut off[^]*Do option B$/) }
    ]);
  }
);

describe('a reload', () => {
  it('keeps queued messages, with what is attached', async () => {
    const before = await waiting(run('a'));
    await before.agent.shown.stop();
    const attachments = [{ kind: 'cell', label: 'c1', text: 'attached' }];
    before.agent.shown.inbox.add({ text: 'Then plot', attachments });
    const after = await before.reload();
    after.model.script('Plotted.');
    await (await after.open()).resume();
    expect(after.model.last()).toMatch(/attached[^]*Then plot/);
    expect((await (await after.reload()).open()).inbox.waiting).toEqual([]);
  });

  it('keeps a new task, with its mode and without the grants of the last', async () => {
    const before = setUp();
    before.model.script('Hello.');
    await before.ask('Hi');
    before.agent.shown.root.log.add({ type: 'allowed', effects: ['execute'] });
    await before.agent.shown.root.log.saved();
    before.agent.newTask('a.ipynb').root.setMode('ask');
    const { root, grants } = await (await before.reload()).open();
    expect([root.log.begun, root.log.state.mode, grants]).toEqual([
      false,
      'ask',
      []
    ]);
  });

  it('keeps an older task that was opened', async () => {
    const { agent, ask, model, reload } = setUp();
    model.script('One.', 'Two.');
    await ask('First');
    const { id } = agent.shown.root;
    await new Promise(resolve => setTimeout(resolve, 2));
    await agent.newTask('a.ipynb').send('Second');
    await agent.showTask(id);
    expect((await (await reload()).open()).root.id).toBe(id);
  });

  it.each([RUNS[0], RUNS[3]])(
    'offers %s that had just started',
    async (_, step) => {
      const before = setUp({ cells: ['a'] });
      before.kernel.outputsOf = () => NEVER;
      before.model.script(step);
      void before.ask('Go');
      await before.until(task => task.activity.progress.run);
      const after = await before.reload({
        workspace: new MemoryWorkspace(['a'])
      });
      await (await after.open()).lost.reapply();
      expect(after.notebook.sources()).toEqual(before.notebook.sources());
      await before.agent.shown.stop();
    }
  );
});

it('another task takes over from running code only if the user agrees', async () => {
  const { agent, ask, host, kernel, model, until } = setUp();
  model.script('Hello.', run('train()'));
  await ask('Old');
  const { id } = agent.shown.root;
  kernel.outputsOf = () => NEVER;
  const turn = agent.newTask('a.ipynb').send('Train');
  await until(task => task.activity.progress.run);
  host.confirmStop = async () => false;
  expect(await agent.mayReplace('a.ipynb')).toBe(false);
  expect(await agent.mayReplace('other.ipynb')).toBe(true);
  await agent.showTask(id);
  expect([agent.shown.running, kernel.interrupts]).toEqual([true, 0]);
  host.confirmStop = async () => true;
  await agent.showTask(id);
  expect(await turn).toMatchObject({ status: 'stopped' });
});

it.each([
  ['an empty kernel', {}, {}, undefined],
  ["the user's variables", {}, { variables: { df: '1' } }, /\(df\)/],
  [
    "the agent's own",
    {},
    { variables: { x: '1' }, ranOnlyAgentCode: true },
    undefined
  ],
  ["an earlier task's", { x: '1' }, { ranOnlyAgentCode: true }, /\(x\)/],
  ['a busy kernel', {}, { status: 'busy' }, /ends whatever/]
])(
  'a restart of %s has the right caution',
  async (_, first, later, caution) => {
    const { ask, kernel, model, question } = setUp({ cells: ['a'] });
    kernel.variables = first;
    model.script(() => {
      Object.assign(kernel, later);
      return call('run_notebook', { restart: true });
    }, 'Done.');
    let asked;
    void question().then(it => (asked = it).answer({ choice: 'approve' }));
    await ask('Go');
    expect(asked?.caution).toEqual(caution && expect.stringMatching(caution));
  }
);
