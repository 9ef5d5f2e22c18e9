import { framed } from '../../../ui-tests/mock/reply';
import { english } from '../../base/translation';
import { endpointOf } from '../connect';
import { ask, connectTo, helloIn, PROFILE } from './support';

const DAY = 86_400;

/** An endpoint that is silent for so many seconds before its headers, and again before each event. */
function slow(format, beforeHeaders, beforeEvent) {
  const wait = (seconds, signal) =>
    new Promise((resolve, reject) => {
      setTimeout(resolve, seconds * 1000);
      signal.addEventListener('abort', () => reject(signal.reason));
    });
  async function* events(signal) {
    for (const event of helloIn(format)) {
      await wait(beforeEvent, signal);
      yield Buffer.from(framed(event));
    }
  }
  const fetch = async (_url, { signal }) => {
    await wait(beforeHeaders, signal);
    const headers = { 'content-type': 'text/event-stream' };
    return new Response(ReadableStream.from(events(signal)), { headers });
  };
  return { fetch };
}

describe.each(['chat', 'responses', 'messages'])('in %s', wireFormat => {
  beforeEach(() =>
    jest.useFakeTimers({
      doNotFake: ['nextTick', 'queueMicrotask', 'setImmediate']
    })
  );
  afterEach(() => jest.useRealTimers());

  async function askWith(timeout, ...silences) {
    const options = { profile: { wireFormat }, timeout, retry: true };
    const reply = ask(connectTo(slow(wireFormat, ...silences), options));
    await jest.advanceTimersByTimeAsync(9 * DAY * 1000);
    return reply;
  }

  test.each([
    [900, 310, 0],
    [900, 0, 890],
    [0, DAY, DAY]
  ])('a limit of %i s allows silences of %i s and %i s', async (...seconds) => {
    expect(await askWith(...seconds)).toMatchObject({
      error: undefined,
      text: 'Hi',
      retries: []
    });
  });

  test.each([
    [900, 901, 0],
    [900, 0, 901]
  ])(
    'a limit of %i s ends silences of %i s and %i s, and is named',
    async (...seconds) => {
      expect(await askWith(...seconds)).toMatchObject({
        retries: [],
        error: {
          kind: 'settings',
          message: expect.stringContaining('nothing for 900 s')
        }
      });
    }
  );
});

test('without a choice, only a hosted model has a limit', async () => {
  const limitOf = async (timeout, selfHosted) => {
    const facts = { contextWindow: 8000, vision: null, selfHosted };
    return (await endpointOf({ ...PROFILE, timeout }, facts, {}, english))
      .timeout;
  };
  expect(await limitOf(null, false)).toBe(600);
  expect(await limitOf(null, true)).toBe(0);
  expect(await limitOf(0, false)).toBe(0);
});
