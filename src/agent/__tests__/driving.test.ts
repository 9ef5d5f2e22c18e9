import { printed } from '../../workspace/__tests__/memory';
import { Following } from '../driving/following';
import { NEVER, setUp } from './bench';
import { keepingRuns } from './kept-runs';
import { all, call } from './scripted-model';

const run = code => call('execute_cell', { code });
const running = task => task.activity.progress.kept;
const settled = it => it.until(() => !it.busy);

/** A page whose turn has got to a point. */
async function started(replies, point = running, options = {}) {
  // A cell that a test leaves running must not leave a timer too.
  options = { ...options, settings: { cellTimeout: 0, ...options.settings } };
  const page = setUp(options);
  const { finish } = keepingRuns(page.notebook);
  page.model.script(...replies);
  const turn = page.ask('Go');
  await page.until(point);
  await page.agent.shown.root.log.saved();
  const { store, workspace } = page;
  const other = setUp({ ...options, store, workspace });
  return { page, other, turn, finish };
}

describe('a turn that is handed over', () => {
  it('goes on in the middle of a cell, with the rest of its call and its reply', async () => {
    const { page, other, turn, finish } = await started(
      [all(call('run_notebook', {}), run('last'))],
      task => running(task) && task.workspace.kernel.ran.length === 2,
      { cells: ['a', 'slow()', 'b'] }
    );
    other.model.script('Done.');
    const taken = (await other.open()).takeOver();
    expect((await turn).text).toContain('another browser tab');
    await other.until(running);
    await page.agent.shown.stop();
    finish([printed('trained')]);
    expect(await taken).toMatchObject({ status: 'done' });
    expect(page.kernel.ran).toEqual(['a', 'slow()', 'b', 'last']);
    expect(page.kernel.interrupts).toBe(0);
    expect(other.results()[0].text).toMatch(/^3 of 3 cells ran/);
  });

  it('keeps its grants, and can be undone', async () => {
    const { other, page, finish } = await started(
      [run('slow()')],
      task => task.activity.question,
      { settings: { autoApprove: [] } }
    );
    (await page.question()).answer({ choice: 'allow-for-task' });
    await page.until(running);
    other.model.script(run('next'), 'Done.');
    const taken = (await other.open()).takeOver();
    await other.until(running);
    finish([]);
    await taken;
    expect(other.statuses()).toEqual(['ok', 'ok']);
    await other.agent.shown.undo.lastTurn(async () => true);
    expect(page.notebook.sources()).toEqual([]);
  });

  it('asks the model again if it had not answered yet', async () => {
    const { other } = await started(
      [{ text: 'Work', hold: NEVER }],
      task => task.activity.phase.draft?.text
    );
    other.model.script('Done.');
    expect((await (await other.open()).takeOver()).text).toBe('Done.');
    expect(other.entries('turn-ended')).toHaveLength(1);
  });

  it('waits for a command, which cannot be joined', async () => {
    const page = setUp();
    let finish;
    page.workspace.shell.run = () => new Promise(resolve => (finish = resolve));
    page.model.script(call('execute_command', { command: 'make' }));
    void page.ask('Go');
    await page.until(task => task.log.state.openCalls[0]?.stage === 'started');
    await page.agent.shown.root.log.saved();
    const other = setUp({ store: page.store, workspace: page.workspace });
    other.model.script('Done.');
    const taken = (await other.open()).takeOver();
    await page.host.leases.until(() =>
      page.host.leases.other('a.ipynb', 'take-over')
    );
    finish({ exitCode: 0, output: 'built' });
    await taken;
    expect(other.model.last()).toContain('built');
  });

  it('interrupts its cell if it is stopped before it has joined it', async () => {
    const { page, other, turn } = await started([run('slow()')]);
    const taken = (await other.open()).takeOver();
    await turn;
    await other.host.leases.until(() => page.host.leases.driver('a.ipynb'));
    page.host.leases.announce('a.ipynb', 'stop');
    expect((await taken).text).toBe('Stopped.');
    expect([page.kernel.interrupts, other.statuses()]).toEqual([
      1,
      ['stopped']
    ]);
  });

  it('goes on inside a subtask', async () => {
    const { other, finish } = await started([
      call('new_task', { mode: 'code', message: 'Train' }),
      run('slow()')
    ]);
    other.model.script(
      call('attempt_completion', { result: 'Trained.' }),
      'Done.'
    );
    const taken = (await other.open()).takeOver();
    await other.until(running);
    finish([]);
    expect((await taken).text).toBe('Done.');
    expect(other.kernel.ran).toEqual(['slow()']);
  });

  it('wakes its new driver for a cell that was left running', async () => {
    const { page, other, finish } = await started([run('slow()'), 'Soon.']);
    await page.ask('How is it going?');
    other.model.script('Done.');
    const conversation = await other.open();
    await conversation.takeOver();
    finish([printed('trained')]);
    await settled(conversation);
    expect(other.model.last()).toContain('trained');
    expect(page.model.requests).toHaveLength(2);
  });

  it('leaves a cell that the user has edited meanwhile as news to the model', async () => {
    const { page, other, finish } = await started([run('slow()')]);
    page.notebook.list[0].source = 'slow(mine)';
    other.model.script('Done.');
    const taken = (await other.open()).takeOver();
    await other.until(running);
    finish([]);
    await taken;
    expect(other.model.last()).toContain('slow(mine)');
  });
});

describe('a page that has closed during a cell', () => {
  it.each([true, false])(
    'leaves its result, and starts nothing (ended: %s)',
    async ended => {
      const { page, finish } = await started(
        [all(call('run_notebook', {}), run('last'))],
        running,
        { cells: ['slow()', 'b'] }
      );
      const next = await page.reload();
      // As a closed page, it does nothing more.
      page.agent.shown.turns.handOver({ host: 'page' });
      if (ended) {
        finish([printed('trained')]);
      }
      const conversation = await next.open();
      if (!ended) {
        await next.until(running);
        finish([printed('trained')]);
      }
      await settled(conversation);
      expect(next.results()).toMatchObject([
        {
          status: 'ok',
          text: expect.stringMatching(/yours to run: c2[^]*trained/)
        },
        { status: 'skipped' }
      ]);
      expect(conversation.root.log.state.turnEnd.remedy).toBe('continue');
      expect([next.kernel.ran, next.model.requests]).toEqual([['slow()'], []]);
    }
  );

  it('goes on after the result if it is continued meanwhile', async () => {
    const { page, finish } = await started([run('slow()')]);
    const next = await page.reload();
    page.agent.shown.turns.handOver({ host: 'page' });
    next.model.script('Done.');
    const turn = (await next.open()).resume();
    await next.until(running);
    finish([]);
    expect((await turn).text).toBe('Done.');
  });

  it("never takes another call's run for its own", async () => {
    const { page } = await started([run('slow()')]);
    const kept = await page.notebook.keptRun();
    page.notebook.keptRun = async () => ({ ...kept, label: `${kept.label}0` });
    const next = await page.reload();
    await next.open();
    expect(next.statuses()).toEqual(['unknown']);
  });
});

it('follows a task from a second page, which can stop it and never writes to it', async () => {
  const { page, other, turn } = await started([run('slow()')]);
  other.host.leases.announce('a.ipynb', 'open');
  new Following(other.agent, other.host);
  const conversation = await other.open();
  await conversation.until(() => conversation.driver !== undefined);
  conversation.root.setTodos([]);
  await conversation.root.log.saved();
  await expect(other.agent.rename(conversation.root.id, 'x')).rejects.toThrow(
    /another browser tab/
  );

  await conversation.stopAnywhere();
  expect(await turn).toMatchObject({ status: 'stopped', text: 'Stopped.' });
  expect(page.kernel.interrupts).toBe(1);
  expect(conversation.root.log.state.turnEnd.text).toBe('Stopped.');
});
