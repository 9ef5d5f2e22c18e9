import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { test as base, expect, NO_PROFILE } from './fixtures';
import { PYTHON } from './harness/server';

const STAND_IN = resolve(
  __dirname,
  '../jupyterlab_sidecell/tests/embedded/stand_in_server.py'
);
const MODEL = Buffer.alloc(4_000_000, 'GGUF');

/** A hub whose download stalls at a quarter, so that only a resumed one ends. */
const test = base.extend<{ hub: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  hub: async ({}, use) => {
    const etag = createHash('sha256').update(MODEL).digest('hex');
    const hub = createServer(({ method, headers }, response) => {
      const start = Number(/\d+/.exec(headers.range ?? '')?.[0] ?? 0);
      response.writeHead(start ? 206 : 200, {
        etag,
        'content-length': MODEL.length - start
      });
      if (start || method === 'HEAD') {
        response.end(MODEL.subarray(start));
      } else {
        response.write(MODEL.subarray(0, MODEL.length / 4));
      }
    });
    await once(hub.listen(0, '127.0.0.1'), 'listening');
    await use(`http://127.0.0.1:${(hub.address() as AddressInfo).port}`);
    hub.close().closeAllConnections();
  },
  setup: ({ hub }, use) =>
    use({
      env: { ...NO_PROFILE.env, HF_ENDPOINT: hub },
      config: { EmbeddedModel: { server_command: [PYTHON, STAND_IN] } }
    })
});

test('a newcomer with no key gets an answer from the embedded model', async ({
  server,
  sidecell
}) => {
  const { panel } = sidecell;
  const card = panel.getByRole('region', { name: 'Embedded model' });
  const button = (name: string) =>
    panel.getByRole('button', { name, exact: true });
  await sidecell.openNotebook(['x = 1'], { kernel: false });
  await sidecell.command('sidecell:open');
  await expect(card).toContainText('2.7 GB to download');

  await test.step('a file that does not load is reported', async () => {
    server.write('own.gguf', 'GGUF unloadable');
    await button('Use my own model file').click();
    await card.getByLabel('GGUF file').fill('own.gguf');
    await card.getByLabel('GGUF file').press('Enter');
    await expect(card.getByRole('alert')).toContainText(
      'unknown model architecture'
    );
    await button('Use my own model file').click();
  });

  await test.step('the download can be cancelled and resumed', async () => {
    await button('Download').click();
    await expect(card).toContainText('1 MB of 4 MB');
    await button('Cancel').click();
    await expect(button('Resume')).toBeFocused();
    await button('Resume').click();
    await expect(card).toBeHidden();
  });

  expect(await sidecell.ask('Hi')).toMatchObject({
    status: 'done',
    text: 'This is the stand-in for llama-server.'
  });

  await test.step('a finished model without a profile is offered first', async () => {
    await button('Model settings').click();
    await button('Delete').click();
    await button('Delete').click();
    await expect(
      panel.getByRole('button').filter({ hasText: /^(Use|Save)$/ })
    ).toHaveText(['Use', 'Save']);
    await button('Use').click();
    await expect(card).toBeHidden();
  });

  await test.step('removing the download removes its profile', async () => {
    await button('Model settings').click();
    await button('Add a model').click();
    await button('Remove the download').click();
    await button('Remove').click();
    await expect(card).toContainText('2.7 GB to download');
    await expect
      .poll(async () => (await server.fetch('sidecell/models/profiles')).json())
      .toMatchObject({ profiles: [] });
  });
});
