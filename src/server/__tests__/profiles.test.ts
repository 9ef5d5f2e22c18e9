import { ServerConnection } from '@jupyterlab/services';
import { chunk, framed } from '../../../ui-tests/mock/reply';
import { ask, connectTo, PROFILE } from '../../model/__tests__/support';
import { english } from '../../base/translation';
import { Companion } from '../companion';
import { Profiles } from '../profiles';
import { relayTransport } from '../relay';

const companionWith = respond =>
  new Companion(
    ServerConnection.makeSettings({
      baseUrl: 'http://127.0.0.1/',
      fetch: async request => respond(new URL(request.url).pathname)
    })
  );

function profilesWith(ids, facts = () => ({})) {
  const stored = {
    hasKey: false,
    headerNames: [],
    keyVariable: null,
    fromEnvironment: false,
    provided: false
  };
  const listing = {
    profiles: ids.map(id => ({ ...PROFILE, ...stored, id })),
    blocked: [],
    defaultId: ids.at(-1) ?? null,
    providers: [],
    problems: ['SIDECELL_MODEL is not set.']
  };
  const usual = {
    contextWindow: 9000,
    vision: null,
    callsTools: null,
    parameters: null,
    server: null,
    selfHosted: true,
    settled: true
  };
  const companion = companionWith(path =>
    Response.json(path.endsWith('facts') ? { ...usual, ...facts() } : listing)
  );
  return new Profiles(companion, english);
}

test('an absent id connects to the default profile, and an unknown one to none', async () => {
  const profiles = profilesWith(['a', 'b']);
  expect((await profiles.connect('a')).profile.id).toBe('a');
  await expect(profiles.connect('gone')).rejects.toThrow('Pick another');
  expect(await profiles.connect()).toBe(await profiles.connect('b'));
});

test('with no profile, the cause is given', async () => {
  await expect(profilesWith([]).connect()).rejects.toMatchObject({
    kind: 'settings',
    message: expect.stringContaining('SIDECELL_MODEL is not set.')
  });
  const absent = companionWith(() => new Response('', { status: 404 }));
  await expect(new Profiles(absent, english).connect()).rejects.toThrow(
    'server extension is not loaded'
  );
});

test('the window is asked for again until the server has loaded the model', async () => {
  const answers = [
    { contextWindow: 4096, settled: false },
    { contextWindow: 32_768 }
  ];
  const profiles = profilesWith(['a'], () => answers.shift());
  const windowNow = async () => (await profiles.connect()).contextWindow;
  expect([await windowNow(), await windowNow(), await windowNow()]).toEqual([
    4096, 32_768, 32_768
  ]);
});

const HEARTBEAT = ':\n\n';

/** Asks through a relay that sends these pieces between heartbeats, a byte at a time. */
function askThrough(...pieces) {
  const sent = Buffer.from(HEARTBEAT + pieces.map(framed).join(HEARTBEAT));
  const body = ReadableStream.from([...sent].map(byte => Uint8Array.of(byte)));
  const companion = companionWith(() => new Response(body));
  return ask(connectTo(relayTransport(companion, PROFILE, english)));
}

test('the endpoint’s response is put together from the relay’s pieces', async () => {
  const reply = await askThrough(
    { status: 200, headers: {} },
    { text: framed(chunk({ content: '売上' })) },
    { text: framed(chunk({}, 'stop')) },
    { text: '' }
  );
  expect(reply).toMatchObject({ error: undefined, text: '売上' });
  const refusal = await askThrough(
    { status: 429, headers: { 'retry-after': '7' } },
    { text: 'Slow down' }
  );
  expect(refusal.error).toMatchObject({ kind: 'passing', retryAfterMs: 7000 });
});

test('a connection that drops in mid-reply is a passing fault', async () => {
  const head = { status: 200, headers: {} };
  const start = { text: framed(chunk({ content: 'Hi' })) };
  const dropped = { fault: 'dropped', message: 'Reset' };
  for (const pieces of [[], [head, start], [head, start, dropped]]) {
    expect((await askThrough(...pieces)).error.kind).toBe('passing');
  }
});

test.each([
  ['tls', 'settings', 'SSL_CERT_FILE'],
  ['proxy', 'settings', 'HTTPS_PROXY'],
  ['unreachable', 'passing', `Nothing answers at ${PROFILE.baseUrl}`],
  ['dropped', 'passing', 'Why'],
  ['refused', 'settings', 'Why']
])('a fault on the way (%s) says what to do', async (fault, kind, advice) => {
  expect((await askThrough({ fault, message: 'Why' })).error).toMatchObject({
    kind,
    message: expect.stringContaining(advice)
  });
});

test.each([
  [400, 'settings', 'Why'],
  [403, 'other', 'sign in again'],
  [404, 'settings', 'no longer exists'],
  [413, 'overflow', '32 MB'],
  [504, 'passing', 'Jupyter server does not answer']
])(
  'a %i from Jupyter is not taken for the endpoint’s',
  async (status, kind, advice) => {
    const companion = companionWith(() =>
      Response.json({ message: 'Why' }, { status })
    );
    const { url, fetch } = relayTransport(companion, PROFILE, english);
    await expect(fetch(url, {})).rejects.toMatchObject({
      kind,
      message: expect.stringContaining(advice)
    });
  }
);
