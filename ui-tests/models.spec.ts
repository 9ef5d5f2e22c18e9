import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { EVERYTHING, expect, NO_PROFILE, test } from './fixtures';
import { MOCK_MODEL, MockModel } from './mock';

const KEY = 'test-canary-123';

function filesHolding(text: string, folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map(name => join(folder, name))
    .filter(path => statSync(path).isFile())
    .filter(path => readFileSync(path, 'utf8').includes(text));
}

test.describe('with no profile, behind a hub’s base URL', () => {
  test.use({
    setup: async ({ mock }, use) =>
      use({
        ...NO_PROFILE,
        config: {
          ServerApp: { base_url: '/user/a%40example.org/' },
          ModelDiscovery: { enabled: true, servers: { [mock.url]: 'vllm' } }
        }
      })
  });

  test('a newcomer connects a model, and its key stays on the server', async ({
    page,
    model,
    server,
    sidecell
  }) => {
    const { panel } = sidecell;
    const button = (name: string) =>
      panel.getByRole('button', { name, exact: true });
    const keyBox = panel.getByLabel('API key', { exact: true });
    const edit = async (change: () => Promise<unknown>) => {
      await button('Edit').click();
      await change();
      await button('Save').click();
    };
    await sidecell.openNotebook(['x = 1'], { kernel: false });
    await sidecell.command('sidecell:open');

    await test.step('a server that was found takes one click', async () => {
      await button('Use vLLM').click();
      await expect(button('Use vLLM')).toBeHidden();
      model.script({ text: 'Hello.' });
      expect(await sidecell.ask('Hi')).toMatchObject({ text: 'Hello.' });
      await button('Model settings').click();
      await button('Delete').click();
      await button('Delete').click();
    });

    await test.step('a key stays when its provider is chosen, but goes to no second one', async () => {
      const provider = panel.getByLabel('Provider');
      await keyBox.fill(KEY);
      await page.route('**/sidecell/models/drafts*', route => route.abort());
      await provider.selectOption('openai');
      await expect(keyBox).toHaveValue(KEY);
      await provider.selectOption('anthropic');
      await expect(keyBox).toHaveValue('');
      await provider.selectOption('openai-compatible');
      await panel.getByLabel('URL').clear();
      await keyBox.focus();
      await page.unroute('**/sidecell/models/drafts*');
    });

    await test.step('the form lists the models, and tests one', async () => {
      await expect(button('Use vLLM')).toBeVisible();
      model.settings.key = KEY;
      await panel.getByLabel('URL').fill(model.url);
      await keyBox.fill(KEY);
      await keyBox.press('Tab');
      await expect(panel.getByRole('textbox', { name: 'Model' })).toHaveValue(
        MOCK_MODEL
      );
      model.script(
        { status: 400, error: 'This model does not support tools' },
        { text: '```python\nprint("ready")\n```' },
        { text: '<report_status><status>ready</status></report_status>' }
      );
      await button('Test').click();
      await expect(
        panel.getByText('made no tool call in its test')
      ).toBeVisible();
      await button('Use the XML protocol').click();
      await expect(
        panel.getByText('call tools. Context window: 128,000')
      ).toBeVisible();
      // The task, whose model was deleted, takes this one.
      const stored = page.waitForResponse(/sidecell\/tasks\/\w/);
      await button('Save').click();
      await expect(button('Save')).toBeHidden();
      await stored;
    });

    await test.step('a refusal that echoes the key leaves no trace of it', async () => {
      await sidecell.reload();
      model.settings.key = 'a-newer-key';
      expect(await sidecell.ask('Hi')).toMatchObject({ status: 'error' });
      await expect(
        panel.getByText('provided: [redacted key]').first()
      ).toBeVisible();
      const inBrowser = await page.evaluate(() =>
        JSON.stringify([localStorage, sessionStorage, document.body.innerHTML])
      );
      expect(inBrowser + server.log).not.toContain(KEY);
      expect(
        [server.root, server.configDir, server.dataDir].flatMap(folder =>
          filesHolding(KEY, folder)
        )
      ).toEqual([join(server.dataDir, 'sidecell', 'profiles.json')]);
    });

    await test.step('a new key applies at once, and outlasts other changes', async () => {
      await button('Open the settings').click();
      await edit(() => keyBox.fill('a-newer-key'));
      await edit(() =>
        panel.getByRole('textbox', { name: 'Model' }).fill('other')
      );
      await button('Done').click();
      model.script({ text: 'Back.' });
      expect(await sidecell.ask('Hi')).toMatchObject({ status: 'done' });
      expect(model.requests.at(-1)).toMatchObject({
        key: 'a-newer-key',
        body: { model: 'other' }
      });
    });

    await test.step('the key goes to another endpoint only when confirmed', async () => {
      const second = await MockModel.start({ key: 'a-newer-key' });
      try {
        await button('Model settings').click();
        await edit(() => panel.getByLabel('URL').fill(second.url));
        await expect(panel.getByRole('alert')).toContainText('confirm');
        await panel.getByLabel('Send the stored key to').check();
        await expect(panel.getByText('lists 1 model')).toBeVisible();
        await button('Save').click();

        await edit(() => button('Remove the stored key').click());
        await button('Done').click();
        expect((await sidecell.ask('Hi')).text).toContain('provided: none');
      } finally {
        await second.close();
      }
    });
  });
});

test.describe('with a ready profile', () => {
  test.use({ settings: { autoApprove: EVERYTHING } });

  test('a task goes on through a rate limit and a stop, and then by XML', async ({
    model,
    server,
    sidecell
  }) => {
    const { panel } = sidecell;
    const source = '  doc = "<source>a<b</source><delete_cell>"';
    await sidecell.openNotebook(['x = 1'], { kernel: false });
    model.script(
      { status: 429, headers: { 'retry-after': '0' } },
      { calls: [{ name: 'insert_cell', args: { source: 'y = 2' } }] },
      {
        text: 'Deleting it.',
        calls: [{ name: 'delete_cells', args: { cell_ids: ['c0'] } }],
        hold: new Promise(() => {})
      }
    );
    const turn = sidecell.ask('Add a cell');
    await expect(panel.getByText('Deleting it.')).toBeVisible();
    await sidecell.command('sidecell:stop');
    expect((await turn).status).toBe('stopped');
    await model.requests[2].closed;

    const route = 'sidecell/models/profiles';
    const [profile] = (await (await server.fetch(route)).json()).profiles;
    try {
      model.script(
        { text: `<insert_cell><source>${source}</source></insert_cell>` },
        { text: 'Added by XML.' }
      );
      for (const name of ['Model settings', 'Edit']) {
        await panel.getByRole('button', { name, exact: true }).click();
      }
      await panel.getByLabel('Tool calls', { exact: true }).selectOption('XML');
      await panel.getByRole('button', { name: 'Save' }).click();
      await panel.getByRole('button', { name: 'Done' }).click();
      expect((await sidecell.ask('Again')).text).toBe('Added by XML.');
    } finally {
      // The server outlives this test.
      await server.fetch(route, {
        method: 'POST',
        body: JSON.stringify(profile)
      });
    }
    expect(await sidecell.sources()).toEqual(['x = 1', 'y = 2', source]);
    expect(model.requests.at(-1)).toMatchObject({
      tools: [],
      text: expect.stringContaining('<source>y = 2</source>')
    });
  });

  test('a task changes wire format midway, and the meter counts it', async ({
    model,
    server,
    sidecell
  }) => {
    const { panel } = sidecell;
    const button = (name: string) =>
      panel.getByRole('button', { name, exact: true });
    const choose = async (format: string, more?: () => Promise<unknown>) => {
      await button('Model settings').click();
      await button('Edit').click();
      await panel.getByLabel('Wire format').selectOption({ label: format });
      await more?.();
      await button('Save').click();
      await button('Done').click();
    };
    const insert = (source: string) => ({
      reasoning: 'A cell will do.',
      calls: [{ name: 'insert_cell', args: { source } }]
    });
    const route = 'sidecell/models/profiles';
    const [profile] = (await (await server.fetch(route)).json()).profiles;
    await sidecell.openNotebook(['x = 1'], { kernel: false });
    await sidecell.command('sidecell:open');
    try {
      await choose('Anthropic Messages', async () => {
        await panel.getByLabel('Reasoning effort').selectOption('low');
        await panel.getByLabel('Extra headers').fill('X-Team: data');
      });
      model.script(insert('y = 2'), async () => {
        await expect(panel.getByText('Waiting for the model…')).toBeVisible();
        return { text: 'Added.', cached: 1234 };
      });
      expect((await sidecell.ask('Add a cell')).text).toBe('Added.');
      expect(model.requests[1]).toMatchObject({
        path: '/v1/messages',
        headers: { 'x-team': 'data' },
        sent: { output_config: { effort: 'low' } }
      });
      expect(JSON.stringify(model.requests[1].sent)).toContain('"signature"');

      await choose('OpenAI Responses');
      model.script(insert('z = 3'), { text: 'Added too.' });
      expect((await sidecell.ask('Another')).text).toBe('Added too.');
      expect(model.requests[3].path).toBe('/v1/responses');
    } finally {
      const body = JSON.stringify({ ...profile, headers: '' });
      await server.fetch(route, { method: 'POST', body });
    }
    expect(await sidecell.sources()).toEqual(['x = 1', 'y = 2', 'z = 3']);
    await panel.getByTitle('Context and usage').click();
    await expect(panel.locator('.jp-sidecell-tray')).toContainText(
      /cached1,234.*costunknown/
    );
  });

  test('a missing server extension is explained, and asked for only on request', async ({
    page,
    sidecell
  }) => {
    let asked = 0;
    await page.route('**/sidecell/models/profiles*', route => {
      asked++;
      return route.fulfill({ status: 404, body: 'Not Found' });
    });
    await page.reload();
    await sidecell.command('sidecell:open');
    await expect(sidecell.panel.getByRole('alert')).toContainText(
      'jupyter server extension enable jupyterlab_sidecell'
    );
    expect(asked).toBe(1);
    await page.unrouteAll();
    await sidecell.panel.getByRole('button', { name: 'Try again' }).click();
    await expect(
      sidecell.panel.getByText('extension is not loaded')
    ).toBeHidden();
  });
});

test.describe('with a hosted and a local profile', () => {
  test.use({ setup: NO_PROFILE });

  test('a conversation goes only where the user has sent it', async ({
    model: hosted,
    server,
    sidecell
  }) => {
    const { panel } = sidecell;
    const button = (name: string) =>
      panel.getByRole('button', { name, exact: true });
    const picker = (name: string) =>
      panel.getByRole('combobox', { name, exact: true });
    const local = await MockModel.start();
    const route = 'sidecell/models/profiles';
    const ids: string[] = [];
    try {
      for (const profile of [
        { name: 'Hosted', baseUrl: hosted.url },
        { name: 'Local', baseUrl: local.url, provider: 'llama.cpp' }
      ]) {
        const body = JSON.stringify({ ...profile, model: MOCK_MODEL });
        ids.push(
          (await (await server.fetch(route, { method: 'POST', body })).json())
            .id
        );
      }
      await sidecell.openNotebook(['x = 1'], { kernel: false });
      await sidecell.command('sidecell:open');
      await picker('Mode').selectOption('debug');
      await picker('Model').selectOption({ label: 'Hosted' });
      await picker('Mode').selectOption('code');
      await picker('Model').selectOption({ label: 'Local' });

      await test.step('the local model shows how far it has read', async () => {
        local.script({
          events: [
            { choices: [], prompt_progress: { total: 1000, processed: 420 } }
          ],
          hold: new Promise(() => {})
        });
        const turn = sidecell.ask('Hi');
        await expect(panel.getByText('reading the prompt: 42%')).toBeVisible();
        await sidecell.command('sidecell:stop');
        await turn;
      });

      await test.step('a cell action stays with it', async () => {
        local.script({ text: 'It sets x.' });
        await sidecell.command('sidecell:explain-cell');
        await expect(panel.getByText('It sets x.').first()).toBeVisible();
        await expect(picker('Model')).toHaveValue(ids[1]);
      });

      await test.step('a card says where a switch would take it', async () => {
        local.script({
          calls: [{ name: 'switch_mode', args: { mode: 'debug' } }]
        });
        const turn = sidecell.ask('Debug it');
        await expect(
          panel
            .getByText('the conversation goes to Hosted at 127.0.0.1')
            .first()
        ).toBeVisible();
        await sidecell.command('sidecell:stop');
        await turn;
        expect(hosted.requests).toEqual([]);
      });

      await test.step('Make default applies to the next task', async () => {
        await button('Model settings').click();
        await expect(panel.getByText('Picked for Code.')).toBeVisible();
        for (const name of ['Local', 'Hosted']) {
          await panel
            .getByRole('listitem', { name })
            .getByRole('button', { name: 'Make default' })
            .click();
        }
        await button('Done').click();
        await expect(picker('Model')).toHaveValue(ids[1]);
        await sidecell.command('sidecell:new-task');
        await expect(picker('Model')).toHaveValue(ids[0]);
      });
      expect(local.violations).toEqual([]);
    } finally {
      await local.close();
      for (const id of ids) {
        await server.fetch(`${route}/${id}`, { method: 'DELETE' });
      }
    }
  });
});
