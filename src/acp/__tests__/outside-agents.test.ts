import { RequestError } from '@agentclientprotocol/sdk';
import { call } from '../../agent/__tests__/scripted-model';
import { setUpAgent } from './scripted-agent';

const SHELL = {
  toolCallId: 'own',
  title: 'rm old.csv',
  kind: 'execute',
  rawInput: { command: 'rm old.csv' }
};

const saying = text => acts => acts.say(text);
const sources = ({ notebook }) => notebook.cells().map(cell => cell.source);
const rowsOf = ({ agent }) =>
  agent.shown.root.log.rows.map(row => row.view?.title ?? row.text);

// An idle session's timer would keep jest from ending.
beforeEach(() => jest.useFakeTimers({ advanceTimers: true }));
afterEach(() => jest.useRealTimers());

it('shows text, plan and calls in their order, and sends each thing once', async () => {
  const bench = setUpAgent({ policy: { rules: 'Use metres.' } });
  const entries = [{ content: 'Add y', status: 'pending', priority: 'low' }];
  bench.script.push(async ({ say, update, call }) => {
    await say('I will ');
    await say('add y.');
    await update('plan', { entries });
    await call('insert_cell', { source: 'y = 2' });
    await say('Added.');
  }, saying('Fine.'));
  expect(await bench.ask('Add y')).toEqual({ status: 'done', text: 'Added.' });
  expect(sources(bench)).toEqual(['x = 1', 'y = 2']);
  expect(rowsOf(bench)).toEqual([
    'Add y',
    'I will add y.',
    expect.stringMatching(/^Add /),
    'Added.'
  ]);
  expect(bench.agent.shown.root.log.state.todos).toEqual([
    { content: 'Add y', status: 'pending' }
  ]);
  expect(bench.prompts[0]).toMatch(
    /^<instructions>[^]*Use metres[^]*<notebook>[^]*x = 1[^]*Add y$/
  );

  bench.notebook.list[0].source = 'x = 5';
  await bench.ask('Thanks');
  expect(bench.prompts[1]).toMatch(/^<notebook_changes>[^]*x = 5[^]*Thanks$/);
  expect(bench.processes).toHaveLength(1);
});

it('masks keys in a message and its attachments', async () => {
  const bench = setUpAgent();
  bench.script.push(saying('Yes.'));
  const attachments = [{ kind: 'file', label: 'a.txt', text: 'A: sk-canary' }];
  await bench.ask({ text: 'Is sk-canary right?', attachments });
  expect(bench.prompts[0]).toMatch(/A: \[key\][^]*Is \[key\] right/);
  expect(bench.prompts[0]).not.toContain('sk-canary');
});

it('tells a new process the conversation so far, but nothing that was taken back', async () => {
  const bench = setUpAgent();
  bench.script.push(...['One.', 'Two.', 'Three.', 'Four.'].map(saying));
  await bench.ask('First');
  jest.advanceTimersByTime(31 * 60_000);
  expect(bench.processes[0].ended).toBe(true);
  await bench.ask('Second');
  expect(bench.prompts[1]).toMatch(
    /^<instructions>[^]*<earlier_conversation>[^]*First[^]*One\.[^]*Second$/
  );
  await bench.agent.shown.rewind(bench.entries('user')[1].index, 'Other');
  expect(bench.prompts[2]).toMatch(/One\.[^]*Other$/);
  expect(bench.prompts[2]).not.toMatch(/Second|Two\./);
  expect(bench.processes.map(it => it.ended)).toEqual([true, true, false]);
});

it("is not told of the earlier tasks that a task's model was told of", async () => {
  const bench = setUpAgent();
  bench.script.push(saying('Here.'));
  await bench.ask('Hello');
  const { log } = bench.agent.shown.root;
  log.add({ type: 'briefed', text: 'canary', endpoint: 'of a model' });
  bench.script.push(saying('Again.'));
  await bench.ask('Go on');
  expect(bench.prompts[1]).toContain('Go on');
  expect(bench.prompts[1]).not.toContain('canary');
});

it('hands a task to a model and back', async () => {
  const bench = setUpAgent();
  bench.script.push(async ({ say, call }) => {
    await say('Adding.');
    await call('insert_cell', { source: 'y = 2' });
    await say('Added.');
  }, saying('Back.'));
  await bench.ask('Add y');
  bench.agent.shown.root.pickProfile('m');
  bench.model.script('From the model.');
  expect((await bench.ask('And you?')).text).toBe('From the model.');
  expect(bench.model.requests[0].messages.map(({ role }) => role)).toEqual([
    'user',
    'assistant',
    'tool',
    'assistant',
    'user'
  ]);
  bench.agent.shown.root.pickProfile('a');
  await bench.ask('Again');
  expect(bench.prompts[1]).toMatch(/^<earlier[^]*From the model[^]*Again$/);
  expect(bench.prompts[1]).not.toContain('Adding.');
});

it("gives a subtask's parent the agent's answer", async () => {
  const bench = setUpAgent({
    settings: { modeProfiles: { orchestrator: 'm', code: 'a' } }
  });
  bench.model.script(
    call('new_task', { mode: 'code', message: 'Count' }),
    'Done.'
  );
  bench.script.push(saying('There are few.'));
  expect((await bench.ask('Go', 'orchestrator')).status).toBe('done');
  expect(bench.results()[0].text).toBe('There are few.');
});

it('keeps the text at Stop, refuses a late call, and goes on in the same session', async () => {
  const bench = setUpAgent();
  let late;
  bench.script.push(async ({ say, call, cancelled }) => {
    await say('Half');
    await cancelled;
    late = await call('insert_cell', { source: 'late' });
    return 'cancelled';
  }, saying('Whole.'));
  const turn = bench.ask('Go');
  await bench.until(({ activity }) => activity.phase.draft?.text);
  await bench.agent.shown.stop();
  expect((await turn).status).toBe('stopped');
  expect(rowsOf(bench)).toEqual(['Go', 'Half', 'Stopped.']);
  expect((await bench.agent.shown.resume()).text).toBe('Whole.');
  expect(late.failed).toBe(true);
  expect(sources(bench)).toEqual(['x = 1']);
  expect(bench.prompts[1]).toBe('[The user asks you to go on.]');
});

it('replaces an agent that does not stop', async () => {
  const bench = setUpAgent();
  bench.script.push(
    ({ say }) => say('Busy').then(() => new Promise(() => {})),
    saying('New.')
  );
  void bench.ask('Go');
  await bench.until(({ activity }) => activity.phase.draft?.text);
  await bench.agent.shown.stop();
  const turn = bench.agent.shown.resume();
  await jest.advanceTimersByTimeAsync(6000);
  expect((await turn).text).toBe('New.');
  expect(bench.processes.map(it => it.ended)).toEqual([true, false]);
});

it('holds a call back for a message that waits, and then delivers that', async () => {
  const bench = setUpAgent();
  bench.script.push(async ({ call, cancelled }) => {
    void bench.ask('No, wait');
    await bench.until(() => bench.agent.shown.inbox.waiting.length);
    await call('insert_cell', { source: 'y = 2' });
    return cancelled;
  }, saying('Waiting.'));
  expect((await bench.ask('Add y')).text).toBe('Waiting.');
  expect(sources(bench)).toEqual(['x = 1']);
  expect(bench.prompts[1]).toBe('No, wait');
});

describe("an agent's own tool", () => {
  it.each([
    [{ choice: 'approve' }, 'allow_once'],
    [{ choice: 'reject', reason: '' }, 'reject_once']
  ])('asks whatever is auto-approved', async (decision, expected) => {
    const bench = setUpAgent({ confined: false });
    bench.script.push(async ({ ask, say, update }) => {
      await update('tool_call', SHELL);
      const answer = await ask({ toolCallId: 'own' });
      const status = answer === 'allow_once' ? 'completed' : 'failed';
      await update('tool_call_update', { toolCallId: 'own', status });
      await say(answer);
    });
    const turn = bench.ask('Go');
    const question = await bench.question();
    expect(question.caution).toMatch(/cannot check or undo/);
    expect(question.amendment.view.code).toContain('rm old.csv');
    question.answer(decision);
    expect((await turn).text).toBe(expected);
  });

  it('is shown without keys, and known to be beyond undo', async () => {
    const bench = setUpAgent({ confined: false });
    bench.script.push(({ update }) =>
      update('tool_call', {
        ...SHELL,
        status: 'completed',
        rawOutput: 'sk-canary'
      })
    );
    await bench.ask('Go');
    expect(bench.entries('tool-started')).toMatchObject([
      { title: 'Scripted: rm old.csv', outside: true }
    ]);
    expect(bench.results()[0].text).toBe('"[key]"');
  });
});

describe('an agent that cannot be confined', () => {
  it('is not started beside a private cell', async () => {
    const cells = [{ source: 'pay = 4711', private: true }];
    const bench = setUpAgent({ confined: false, cells });
    expect((await bench.ask('Go')).text).toMatch(/could read.*private cells/);
    expect(bench.processes).toEqual([]);
  });

  it.each(['ask', 'architect'])('is not started in %s', async mode => {
    const bench = setUpAgent({ confined: false });
    expect((await bench.ask('Go', mode)).text).toMatch(/not be held to/);
    expect(bench.processes).toEqual([]);
  });

  it('is stopped at its next call once a cell is private', async () => {
    const bench = setUpAgent({ confined: false });
    bench.script.push(async ({ ask, cancelled }) => {
      bench.notebook.list[0].private = true;
      await ask(SHELL);
      return cancelled;
    });
    expect((await bench.ask('Go')).text).toMatch(/private cells/);
    expect(bench.entries('asked')).toEqual([]);
  });
});

it('holds a confined agent to a mode that changes nothing', async () => {
  const bench = setUpAgent();
  bench.script.push(async ({ call }) => {
    await call('insert_cell', { source: 'y = 2' });
  });
  expect((await bench.ask('Go', 'ask')).status).toBe('done');
  expect(bench.statuses()).toEqual(['error']);
  expect(sources(bench)).toEqual(['x = 1']);
});

it('says how to log in, and starts afresh afterwards', async () => {
  const bench = setUpAgent();
  bench.script.push(
    () => Promise.reject(RequestError.authRequired()),
    saying('In.')
  );
  expect((await bench.ask('Go')).text).toMatch(
    /not logged in[^]*scripted login/
  );
  expect((await bench.agent.shown.resume()).text).toBe('In.');
  expect(bench.prompts[1]).toBe(bench.prompts[0]);
});

it('reports a crash with the last lines that the agent printed', async () => {
  const bench = setUpAgent();
  bench.script.push(({ cancelled }) => {
    const [{ receive }] = bench.processes;
    receive({ type: 'log', lines: ['Out of memory'] });
    receive({ type: 'closed', reason: 'The process ended with code 137.' });
    return cancelled;
  });
  expect(await bench.ask('Go')).toMatchObject({
    status: 'error',
    remedy: 'retry',
    text: 'Scripted: The process ended with code 137.\nOut of memory'
  });
});
