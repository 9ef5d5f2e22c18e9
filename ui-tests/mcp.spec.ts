import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { Page } from '@playwright/test';
import { EVERYTHING, expect, test } from './fixtures';
import { Chat } from './harness/chat';
import { call, DONE, results } from './harness/script';
import { MockOAuthServer } from './mock/oauth';

const PACKAGES = resolve(__dirname, '../node_modules');
const EVERYTHING_SERVER = join(PACKAGES, '.bin/mcp-server-everything');
const NEWEST = resolve(__dirname, '../src/mcp/__tests__/newest-server.mjs');
const BASE_URL = '/user/a%40example.org/';
const SECRET = 'tok-0123456789';

async function showServers(page: Page, chat: Chat): Promise<void> {
  await expect(chat.composer).toBeVisible();
  await chat.button('More').click();
  await page.getByRole('menuitem', { name: 'MCP Servers' }).click();
}

test.describe("behind a hub's prefix", () => {
  test.use({ setup: { config: { ServerApp: { base_url: BASE_URL } } } });

  test('a server is signed in to, and its tokens stay on the Jupyter server', async ({
    page,
    model,
    server,
    sidecell
  }) => {
    const remote = await MockOAuthServer.start();
    page.on('close', () => remote.close());
    let received = '';
    page.on('websocket', socket =>
      socket.on('framereceived', ({ payload }) => (received += String(payload)))
    );
    page.on('response', async response => {
      if (response.url().includes('/sidecell/mcp/')) {
        const text = await response.text().catch(() => '');
        received += text;
      }
    });
    server.write(join(server.configDir, 'mcp.json'), {
      mcpServers: { tickets: { url: remote.url, alwaysAllow: ['who'] } }
    });
    await sidecell.openNotebook([], { kernel: false });
    const chat = await Chat.open(sidecell);
    await showServers(page, chat);
    const row = chat.panel.getByRole('listitem', { name: 'tickets' });
    const signIn = async (choice: string): Promise<void> => {
      const opening = page.context().waitForEvent('page');
      await chat.button('Sign in').click();
      const tab = await opening;
      await tab.getByRole('button', { name: choice }).click();
      await expect(tab.getByText('You can close this tab')).toBeVisible();
      await tab.close();
    };

    await expect(row.getByRole('status')).toHaveText('Needs sign-in');
    await signIn('Deny');
    await expect(row).toContainText('Access was not granted. access_denied');
    await signIn('Allow');
    await expect(row.getByRole('status')).toHaveText('Running');

    remote.accessToken = 'expired';
    model.script(call('mcp_tickets_who'), DONE);
    await sidecell.ask('Who am I?');
    expect(results(model, 1)[0]).toContain('You are [redacted key].');
    expect(remote.secrets).toHaveLength(5);
    expect(remote.secrets.filter(it => received.includes(it))).toEqual([]);

    await chat.button('Sign out').click();
    await expect(row.getByRole('status')).toHaveText('Needs sign-in');
  });

  test("a project's servers are accepted, called, stopped and switched off", async ({
    page,
    model,
    server,
    sidecell
  }) => {
    const remote = spawn(process.execPath, [NEWEST, 'http']);
    page.on('close', () => remote.kill());
    const port = /\d+/.exec(String(await once(remote.stderr, 'data')))?.[0];
    let remoteLog = '';
    remote.stderr.on('data', data => (remoteLog += data));
    let frames = '';
    page.on('websocket', socket =>
      socket.on('framereceived', ({ payload }) => (frames += String(payload)))
    );
    const path = '100% 売上/main.ipynb';
    server.write('100% 売上/.jupyter/mcp.json', {
      mcpServers: {
        everything: {
          command: process.execPath,
          args: [EVERYTHING_SERVER],
          env: { API_KEY: SECRET },
          alwaysAllow: ['get-env']
        },
        weather: { url: `http://127.0.0.1:${port}/mcp` },
        missing: { command: 'no-such-server' }
      }
    });
    await sidecell.openNotebook([], { path, kernel: false });
    const chat = await Chat.open(sidecell);
    const row = (name: string) => chat.panel.getByRole('listitem', { name });

    await chat.button('Review').click();
    await expect(chat.panel).toContainText('API_KEY=(hidden)');
    await chat.button('Accept').click();
    await expect(row('everything').getByRole('status')).toHaveText('Running');
    await expect(row('weather')).toContainText('HTTP · 2026-07-28');
    await expect(row('missing')).toContainText('was not found. Install it');
    await chat.button('3 tools', row('weather')).click();
    const approval = row('weather').getByLabel('Auto-approve slow');
    await approval.click();
    await expect(approval).toBeChecked();
    await chat.button('Log', row('everything')).click();
    await expect(row('everything')).toContainText('Starting default (STDIO)');
    await chat.button('Back to the chat').click();

    model.script(call('mcp_everything_get-env'), call('mcp_weather_slow'));
    await chat.say('Look around');
    await chat.decide('Call get-env on everything');
    await expect.poll(() => remoteLog).toContain('began');
    await chat.button('Stop').click();
    await expect.poll(() => remoteLog).toContain('cancelled');
    await chat.endsWith('Stopped');
    model.script(call('mcp_weather_weather', { city: 'Zürich' }), DONE);
    await chat.say('And the weather?');
    await chat.decide('Call weather on weather');
    await chat.endsWith('Done.');

    const [environment, , weather] = results(model, 3);
    expect(environment).toMatch(/API_KEY.*redacted/);
    expect(weather).toContain('Sunny in Zürich.');
    expect(frames).toContain('Sunny');
    expect(frames + server.log).not.toContain(SECRET);

    await showServers(page, chat);
    await chat.button('Restart everything').click();
    await expect(row('everything').getByRole('status')).toHaveText('Running');
    await row('everything').getByLabel('everything', { exact: true }).click();
    await expect(row('everything').getByRole('status')).toHaveText('Off');
    server.write('100% 売上/.jupyter/mcp.json', {
      mcpServers: { weather: { command: 'something-else' } }
    });
    await expect(chat.button('Accept')).toBeVisible();
    await expect(row('weather')).toBeHidden();
  });
});

test.describe('a browser', () => {
  test.use({
    settings: { autoApprove: EVERYTHING },
    setup: {
      env: {
        SIDECELL_VISION: 'true',
        // Containers lack what Chromium's sandbox needs.
        PLAYWRIGHT_MCP_SANDBOX: 'false',
        PLAYWRIGHT_MCP_HEADLESS: 'true',
        npm_config_offline: 'true'
      }
    }
  });

  test(
    'is added in one click, and the model drives it',
    { tag: '@slow' },
    async ({ page, model, server, sidecell }) => {
      const site = createServer((_, response) =>
        response
          .setHeader('Content-Type', 'text/html')
          .end('<button onclick="this.after(`Sales: ${6 * 7}`)">Load</button>')
      ).listen(0, '127.0.0.1');
      page.on('close', () => site.close().closeAllConnections());
      await once(site, 'listening');
      const { port } = site.address() as AddressInfo;
      // So npx finds the package, and need not download it.
      symlinkSync(PACKAGES, join(server.root, 'node_modules'), 'junction');
      await sidecell.openNotebook([], { kernel: false });
      const chat = await Chat.open(sidecell);

      await showServers(page, chat);
      await chat.button('Add a browser (Playwright)').click();
      await expect(
        chat.panel.getByRole('listitem', { name: 'playwright' })
      ).toContainText('Running', { timeout: 120_000 });
      const browser = (action: string, args = {}) =>
        call(`mcp_playwright_browser_${action}`, args);
      model.script(
        browser('navigate', { url: `http://127.0.0.1:${port}/` }),
        browser('snapshot'),
        () =>
          browser('click', {
            target: /"Load".*ref=(\w+)/.exec(results(model, 1)[0])?.[1]
          }),
        browser('snapshot'),
        browser('take_screenshot'),
        DONE
      );
      await sidecell.ask('What are the sales?');

      expect(results(model, 2)[0]).toContain('Sales: 42');
      expect(JSON.stringify(model.requests.at(-1)?.body)).toContain(
        'data:image/'
      );
    }
  );
});
