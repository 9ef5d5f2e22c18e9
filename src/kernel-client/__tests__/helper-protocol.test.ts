import { Refusal } from '../../base/errors';
import { KernelUnavailable } from '../../notebook/kernel';
import { answerSentAhead, askHelper } from '../helper-protocol';

const HELPERS = { loader: 'load', sources: { 'a.py': '' }, version: 'v1' };

/** Asks a kernel that gives these replies in turn. Undefined is a dropped request. */
function ask(...replies) {
  const requests = [];
  const transport = async (_, request) => {
    const reply = replies[requests.push(JSON.parse(request)) - 1];
    return typeof reply === 'object' ? JSON.stringify(reply) : reply;
  };
  return { requests, result: askHelper(transport, HELPERS, 'a.f', { n: 1 }) };
}

test('sends the sources only to a kernel that lacks them', async () => {
  const { requests, result } = ask(
    { status: 'not-installed' },
    { status: 'ok', value: 7 }
  );
  expect(await result).toBe(7);
  const request = { version: 'v1', helper: 'a.f', args: { n: 1 } };
  expect(requests).toEqual([request, { ...request, sources: HELPERS.sources }]);
});

test('asks again after a dropped request, but not for ever', async () => {
  expect(await ask(undefined, { status: 'ok', value: 7 }).result).toBe(7);
  const { requests, result } = ask();
  await expect(result).rejects.toThrow(KernelUnavailable);
  expect(requests).toHaveLength(3);
});

test("passes a helper's refusal on word for word", async () => {
  const { result } = ask({ status: 'refused', message: 'Give a column.' });
  await expect(result).rejects.toStrictEqual(new Refusal('Give a column.'));
});

test('names the helper that crashed', async () => {
  const { result } = ask({ status: 'failed', message: 'KeyError' });
  await expect(result).rejects.toThrow('a.f failed in the kernel: KeyError');
});

test.each([{ status: 'unknown' }, '', 'None'])(
  'takes the reply %j to mean that the kernel has no such helper',
  async reply => {
    await expect(ask(reply).result).rejects.toThrow(KernelUnavailable);
  }
);

test('an answer that was sent ahead serves only the request that it foresaw', () => {
  const args = { step: 'a', withdrawn: false };
  const answer = { helper: 'undo.end', args, value: { data: [] } };
  const reply = {
    payload: [{ source: 'page' }, { source: 'sidecell-answer', ...answer }]
  };
  expect(answerSentAhead(reply, 'undo.end', args)?.value).toEqual({ data: [] });
  expect([
    answerSentAhead(reply, 'undo.end', { ...args, step: 'b' }),
    answerSentAhead(reply, 'undo.plan', args),
    answerSentAhead({ status: 'aborted' }, 'undo.end', args)
  ]).toEqual([undefined, undefined, undefined]);
});
