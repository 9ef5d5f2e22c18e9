import { SlowCalls } from '../mcp/slow-calls';

function setUp() {
  const calls = new SlowCalls();
  const started = [];
  const ask = (name, args = {}) => {
    const client = new AbortController();
    const start = cancelled =>
      new Promise(resolve =>
        started.push({
          cancelled,
          end: text => resolve({ failed: false, texts: [text], images: [] })
        })
      );
    const answer = calls.answer(name, args, start, client.signal);
    const leave = async reason => {
      client.abort(reason);
      await expect(answer).rejects.toBe(reason);
    };
    return { answer, leave };
  };
  return { ask, started };
}

it.each([
  'McpError: MCP error -32001: Request timed out',
  'request timeout',
  'TimeoutError: The operation was aborted due to timeout'
])('a call that is repeated after "%s" runs once', async reason => {
  const { ask, started } = setUp();
  await ask('run', { a: 1, b: 2 }).leave(reason);
  const { answer } = ask('run', { b: 2, a: 1 });
  expect(started.map(it => it.cancelled.aborted)).toEqual([false]);
  started[0].end('42');
  expect((await answer).texts).toEqual(['42']);
  ask('run', { a: 1, b: 2 });
  expect(started).toHaveLength(2);
});

it('a result that nobody waited for comes with the next one', async () => {
  const { ask, started } = setUp();
  await ask('run').leave('timed out');
  const { answer } = ask('read');
  started[0].end('42');
  started[1].end('cells');
  expect((await answer).texts).toEqual([
    'cells',
    expect.stringMatching(/run that had timed out[^]*42/)
  ]);
});

it("the user's own cancelling ends a call, and equal calls side by side both run", async () => {
  const { ask, started } = setUp();
  const [first] = [ask('run'), ask('run')];
  await first.leave('AbortError: This operation was aborted');
  expect(started.map(it => it.cancelled.aborted)).toEqual([true, false]);
});
