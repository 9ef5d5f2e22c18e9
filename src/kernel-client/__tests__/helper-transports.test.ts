import { askPython, askR } from '../helper-transports';

/** A connection that answers every request with `status`, and goes idle only if told to. */
function connectionWith(status, idle) {
  const sent = [];
  const reply = { content: { status } };
  const requestExecute = request => {
    sent.push(request);
    const future = {
      onReply: jest.fn(),
      dispose: () => {},
      done: idle ? Promise.resolve(reply) : new Promise(() => {})
    };
    queueMicrotask(() => future.onReply(reply));
    return future;
  };
  return { sent, requestExecute };
}

test('tells a request that ipykernel dropped from one that it cannot answer', async () => {
  expect(await askPython(connectionWith('aborted', true), '', '{}')).toBe(
    undefined
  );
  expect(await askPython(connectionWith('ok', true), '', '{}')).toBe('');
});

test('does not wait for the idle status that IRkernel omits after dropping a request', async () => {
  expect(await askR(connectionWith('aborted', false), '', '{}')).toBe(
    undefined
  );
});

test('sends R only ASCII, and neither kernel anything that could abort queued cells', async () => {
  const connection = connectionWith('ok', true);
  await askR(connection, '', JSON.stringify({ name: '売上😀' }));
  await askPython(connection, '', '{}');
  expect(connection.sent[0].code).toMatch(/^[\n -~]+$/);
  const quiet = { silent: true, stop_on_error: false, allow_stdin: false };
  expect(connection.sent).toMatchObject([quiet, quiet]);
});
