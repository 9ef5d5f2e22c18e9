import { ServerConnection } from '@jupyterlab/services';
import { PROFILE } from '../../model/__tests__/support';
import { english } from '../../workspace/__tests__/translation';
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
  const stored = { hasKey: false, keyVariable: null, fromEnvironment: false };
  const listing = {
    profiles: ids.map(id => ({ ...PROFILE, ...stored, id })),
    defaultId: ids.at(-1) ?? null,
    providers: [],
    problems: ['SIDECELL_MODEL is not set.']
  };
  const usual = {
    contextWindow: 9000,
    vision: null,
    selfHosted: true,
    settled: true
  };
  const companion = companionWith(path =>
    Response.json(path.endsWith('facts') ? { ...usual, ...facts() } : listing)
  );
  return new Profiles(companion, english);
}

test('an absent or unknown id connects to the default profile', async () => {
  const profiles = profilesWith(['a', 'b']);
  expect((await profiles.connect('a')).profile.id).toBe('a');
  expect((await profiles.connect('gone')).profile.id).toBe('b');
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

test.each([
  [502, 'tls', 'settings', 'SSL_CERT_FILE'],
  [502, 'proxy', 'settings', 'HTTPS_PROXY'],
  [502, 'unreachable', 'passing', `Nothing answers at ${PROFILE.baseUrl}`],
  [502, 'dropped', 'passing', 'Why'],
  [400, '', 'settings', 'Why'],
  [403, '', 'other', 'sign in again'],
  [404, '', 'settings', 'no longer exists'],
  [413, '', 'overflow', '32 MB'],
  [504, '', 'passing', 'Jupyter server does not answer']
])(
  'a %i on the way (%s) is not taken for the endpoint’s',
  async (status, source, kind, advice) => {
    const headers = source ? { 'X-Sidecell-Relay': source } : {};
    const companion = companionWith(() =>
      Response.json({ message: 'Why' }, { status, headers })
    );
    const { url, fetch } = relayTransport(companion, PROFILE, english);
    await expect(fetch(url, {})).rejects.toMatchObject({
      kind,
      message: expect.stringContaining(advice)
    });
  }
);
