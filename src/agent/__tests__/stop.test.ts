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
    const { text } = await bench.ask('Go');
    const card = () => agent.shown.root.log.rows.find(row => row.call);
    return { ...bench, end, text, card };
  }

  it.each([
    ['ok', 'ran-on', 'has run to its end'],
    ['error', 'stopped', 'was interrupted']
  ])('is still running until it ends as %s', async (outcome, status, news) => {
    const { ask, card, end, model, text, until } = await ignoring();
    expect(text).toMatch(/did not stop/);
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
