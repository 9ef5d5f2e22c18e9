import { NEVER, setUp } from './bench';

const agent = { name: 'Other', session: 'one' };
const accept = async () => ({ overwrite: [] });

async function outside(options = {}) {
  const bench = setUp({ cells: ['x = 1'], ...options });
  bench.host.connect = () => Promise.reject(new Error('No model is set up.'));
  const conversation = await bench.open();
  const call = (name, args = {}, more = {}) =>
    conversation.outside.call(
      { agent: more.agent ?? agent, name, arguments: args },
      more.signal ?? new AbortController().signal
    );
  const sources = () => bench.notebook.cells().map(cell => cell.source);
  return { ...bench, conversation, call, sources };
}

afterEach(() => jest.useRealTimers());

it('answers without a model, first with an overview and then with what has changed', async () => {
  const { call, notebook, sources } = await outside();
  const first = await call('insert_cell', { source: 'y = 2' });
  expect(first.failed).toBe(false);
  expect(first.texts[1]).toMatch(/^<notebook>[^]*x = 1/);
  expect(sources()).toEqual(['x = 1', 'y = 2']);
  const [{ id }] = notebook.cells();
  notebook.cell(id).source = 'x = 5';
  const second = await call('edit_cell', { cell_id: id, replace: 'x = 2' });
  expect(second.failed).toBe(true);
  expect(second.texts[1]).toMatch(/^<notebook_changes>[^]*x = 5/);
  expect(sources()[0]).toBe('x = 5');
});

it('gives each new session an overview, and the rules of the administrator', async () => {
  const { call } = await outside({ policy: { rules: 'Use metres.' } });
  await call('inspect_variables');
  expect((await call('inspect_variables')).texts).toHaveLength(1);
  const other = { agent: { name: 'Other', session: 'two' } };
  const { texts } = await call('inspect_variables', {}, other);
  expect(texts.slice(1).join()).toMatch(/^<notebook>[^]*Use metres/);
});

it("keeps the user's edit from a session, though another was told of it", async () => {
  const { call, notebook, sources } = await outside();
  await call('read_notebook');
  const [{ id }] = notebook.cells();
  notebook.cell(id).source = 'x = 5';
  await call('read_notebook', {}, { agent: { name: 'Other', session: 'two' } });
  await call('edit_cell', { cell_id: id, replace: 'x = 2' });
  expect(sources()).toEqual(['x = 5']);
});

it('undoes calls in close succession together, and tells the agent', async () => {
  jest.useFakeTimers({ advanceTimers: true });
  const { call, conversation, sources } = await outside();
  await call('insert_cell', { source: 'a' });
  jest.setSystemTime(Date.now() + 61_000);
  await Promise.all(['b', 'c'].map(source => call('insert_cell', { source })));
  expect(sources()).toEqual(['x = 1', 'a', 'b', 'c']);
  await conversation.undo.lastTurn(accept);
  expect(sources()).toEqual(['x = 1', 'a']);
  expect((await call('inspect_variables')).texts.join()).toMatch(/undo|undid/i);
});

it('asks for approval, and withdraws the question when the call is cancelled', async () => {
  const bench = await outside({ settings: { autoApprove: ['read'] } });
  const cancel = new AbortController();
  const cancelled = bench.call('insert_cell', { source: 'a' }, cancel);
  await bench.question();
  cancel.abort();
  expect((await cancelled).failed).toBe(true);
  const approved = bench.call('insert_cell', { source: 'b' });
  (await bench.question()).answer({ choice: 'approve' });
  await approved;
  expect(bench.sources()).toEqual(['x = 1', 'b']);
});

it('keeps to the mode, the policy and its own tools', async () => {
  const { call, conversation } = await outside({
    policy: { disabledTools: ['move_cell'] }
  });
  const said = async (name, args?) => (await call(name, args)).texts[0];
  expect(await said('move_cell')).toMatch(/administrator/);
  expect(await said('new_task')).toMatch(/no tool new_task/);
  conversation.root.setMode('ask');
  expect(await said('insert_cell', { source: 'a' })).toMatch(/ask mode cannot/);
});

it('masks secrets', async () => {
  const key = 'ghp_' + 'a1B2'.repeat(9);
  const { call } = await outside({ cells: [`t = "${key}" # sk-canary`] });
  const { texts } = await call('read_notebook');
  expect(texts.join()).not.toMatch(new RegExp(`${key}|sk-canary`));
});

it('does not ask again after a reload, since the caller is gone', async () => {
  const bench = await outside({ settings: { autoApprove: [] } });
  void bench.call('insert_cell', { source: 'a' });
  await bench.question();
  const next = await bench.reload();
  expect((await next.open()).running).toBe(false);
  expect(next.statuses()).toEqual(['stopped']);
});

it("refuses a call during Sidecell's own turn", async () => {
  const bench = setUp({ cells: ['x = 1'] });
  const conversation = await bench.open();
  const call = () =>
    conversation.outside.call(
      { agent, name: 'insert_cell', arguments: { source: 'a' } },
      new AbortController().signal
    );
  bench.host.loadProject = () => NEVER;
  void conversation.send('Hello');
  expect((await call()).texts[0]).toMatch(/own agent is working/);
  await conversation.stop();
});
