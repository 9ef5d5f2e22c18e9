import { NEVER, setUp } from './bench';
import { all, call } from './scripted-model';

const complete = (result, command?) =>
  call('attempt_completion', { result, command });
const delegate = (mode, message, todos?) =>
  call('new_task', { mode, message, todos });

describe('steering', () => {
  it('reminds the model of open todos once', async () => {
    const { ask, model, agent } = setUp();
    const todos = [
      { content: 'Load', status: 'completed' },
      { content: 'Plot', status: 'in_progress', activeForm: 'Plotting' }
    ];
    model.script(
      call('update_todo_list', { todos }),
      'I stop.',
      'I really stop.'
    );
    expect(await ask('Go')).toEqual({ status: 'done', text: 'I really stop.' });
    expect(model.last()).toMatch(/Reminder[^]*\[-\] Plot/);
    expect(agent.shown.root.log.state.todos).toEqual(todos);
  });

  it('takes a typed message as the answer to a question', async () => {
    const { ask, model, question } = setUp();
    model.script(
      call('ask_followup_question', {
        question: 'Which?',
        suggestions: ['A', 'B']
      }),
      'Done.'
    );
    void ask('Go');
    expect(await question()).toMatchObject({
      text: 'Which?',
      suggestions: ['A', 'B']
    });
    await ask('Neither');
    expect(model.last()).toBe('The user answered: Neither');
  });

  it('presents a result only after its check passes, and goes on after a reply', async () => {
    const { ask, model, workspace, kernel, agent } = setUp();
    workspace.shell.results.set('pytest', {
      exitCode: 1,
      output: '1 failed'
    });
    model.script(
      complete('Early', 'pytest'),
      all(complete('Fixed', 'true'), call('execute_cell', { code: 'x' })),
      'More.'
    );
    expect(await ask('Go')).toEqual({ status: 'done', text: 'Fixed' });
    expect(model.last()).toMatch(/check failed[^]*1 failed/);
    expect(kernel.ran).toEqual([]);
    agent.shown.accept();
    expect(agent.shown.root.log.summary.status).toBe('completed');
    expect(await ask('And?')).toEqual({ status: 'done', text: 'More.' });
  });
});

describe('a subtask', () => {
  it('starts afresh in its own mode, and its result answers the call', async () => {
    const { ask, model, agent } = setUp({ cells: ['df = load()'] });
    model.script(
      delegate('analysis', 'Profile df', ['Look']),
      complete('3 columns'),
      'All done.'
    );
    expect(await ask('A secret plan', 'orchestrator')).toMatchObject({
      text: 'All done.'
    });

    const [parent, child, resumed] = model.requests;
    expect(child.messages).toHaveLength(1);
    expect(child.messages[0].text).toMatch(
      /\[ \] Look[^]*df = load\(\)[^]*Profile df$/
    );
    expect(JSON.stringify(child)).not.toContain('secret plan');
    expect(child.system).not.toBe(parent.system);
    expect(resumed.system).toBe(parent.system);
    expect(model.last()).toBe('3 columns');
    expect(agent.shown.root.children[0].log.summary.status).toBe('completed');
    expect(agent.shown.root.usage.cost).toBeCloseTo(0.03);
    expect((await agent.history()).map(task => task.usage.cost)).toEqual([
      expect.closeTo(0.03)
    ]);
  });

  it('goes on when the user replies to its result', async () => {
    const { ask, model, question, agent } = setUp({
      settings: { autoApprove: [] }
    });
    model.script(
      delegate('code', 'Count'),
      complete('Five'),
      complete('Six'),
      'Six.'
    );
    const turn = ask('Go');
    (await question()).answer({ choice: 'approve' });
    (await question()).answer({ choice: 'reject', reason: 'Count again' });
    const accepting = await question();
    expect(agent.shown.root.log.summary.status).toBe('delegated');
    accepting.answer({ choice: 'approve' });
    await turn;
    expect(model.last()).toBe('Six');
  });

  it('nests four deep and no further', async () => {
    const { ask, model, agent } = setUp();
    const down = [1, 2, 3, 4, 5].map(depth =>
      delegate('code', `Level ${depth}`)
    );
    model.script(
      ...down,
      ...[4, 3, 2, 1, 0].map(depth => complete(`Result ${depth}`))
    );
    expect(await ask('Go')).toMatchObject({ text: 'Result 0' });
    expect(model.last(5)).toContain('There is no tool new_task');
    expect(agent.shown.root.tree).toHaveLength(5);
  });

  it('that only talks is reminded once, and then gets the next message', async () => {
    const { ask, model } = setUp();
    model.script(
      delegate('code', 'Count'),
      'Which column?',
      'Tell me which.',
      complete('Five'),
      'Five.'
    );
    expect(await ask('Go')).toEqual({ status: 'done', text: 'Tell me which.' });
    expect(await ask('The first')).toMatchObject({ text: 'Five.' });
    expect(model.last(3)).toBe('The first');
  });

  async function stoppedInChild() {
    const bench = setUp();
    bench.model.script(delegate('analysis', 'Profile df'), {
      text: 'Looking',
      hold: NEVER
    });
    const turn = bench.ask('Go', 'orchestrator');
    await bench.until(task => task.activity.phase.draft?.text);
    await bench.agent.shown.stop();
    expect(await turn).toMatchObject({ status: 'stopped' });
    return bench;
  }

  it('that is stopped and reloaded still reports to its parent, once', async () => {
    const { ask, model, results, agent } = await (
      await stoppedInChild()
    ).reload();
    model.script(complete('Profiled'), 'All done.');
    expect(await ask('Go on')).toMatchObject({
      status: 'done',
      text: 'All done.'
    });
    expect(model.requests[0].messages[0].text).toMatch(/Profile df$/);
    expect(results().map(result => result.text)).toEqual(['Profiled']);
    expect(agent.shown.root.log.state.mode).toBe('orchestrator');
  });

  it('that is abandoned leaves its parent waiting for the user', async () => {
    const { ask, model, agent, results } = await stoppedInChild();
    const { root } = agent.shown;
    await agent.shown.abandon(root.active);
    expect(root.active).toBe(root);
    expect(root.children[0].log.summary.status).toBe('abandoned');
    expect(results()[0].text).toMatch(/cancelled/);
    expect(model.requests).toHaveLength(2);
    model.script('Fine.');
    expect(await ask('Do it yourself')).toMatchObject({ text: 'Fine.' });
  });
});
