import { writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { test as base, expect, NO_PROFILE } from '../fixtures';
import { calling, Chat, gate } from '../harness/chat';
import { LenientModel, PORT } from './lenient-model';

/** What scripts/test-agents.mjs installs. */
const CACHE = resolve(__dirname, '../../.cache/agents');
const URL = `http://127.0.0.1:${PORT}`;
const PRIVATE = {
  source: 'pay = 471147',
  metadata: { tags: ['sidecell-private'] }
};

const AGENTS = [
  {
    name: 'Claude Code',
    prefix: 'mcp__sidecell_task__',
    shell: (command: string) => calling('Bash', { command }),
    plan: calling('TaskCreate', { subject: 'Add y', description: 'A cell' }),
    confined: true
  },
  {
    name: 'OpenCode',
    prefix: 'sidecell_task_',
    shell: (command: string) =>
      calling('bash', { command, description: 'Read' }),
    plan: calling('todowrite', {
      todos: [{ content: 'Add y', status: 'pending', priority: 'high' }]
    }),
    confined: true
  },
  {
    name: 'Codex',
    prefix: 'mcp__sidecell_task__',
    shell: (cmd: string) => calling('exec_command', { cmd }),
    confined: false
  }
];

const env = {
  PATH: [
    join(CACHE, 'node/bin'),
    join(CACHE, 'node_modules/.bin'),
    process.env.PATH
  ].join(delimiter),
  ANTHROPIC_BASE_URL: URL,
  ANTHROPIC_AUTH_TOKEN: 'made-up',
  CODEX_API_KEY: 'made-up',
  DEFAULT_AUTH_REQUEST: JSON.stringify({ methodId: 'api-key' }),
  MODEL_PROVIDER: 'mock',
  CODEX_CONFIG: JSON.stringify({
    model_providers: {
      mock: { name: 'mock', base_url: `${URL}/v1`, wire_api: 'responses' }
    }
  }),
  OPENCODE_CONFIG_CONTENT: JSON.stringify({
    model: 'mock/scripted',
    // A user's own rules must not undo the confinement.
    permission: { '*': 'allow', bash: 'allow' },
    provider: {
      mock: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${URL}/v1`, apiKey: 'made-up' },
        models: { scripted: {} }
      }
    }
  })
};

const test = base.extend<{ vendor: LenientModel }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  vendor: async ({}, use, info) => {
    expect(
      Object.keys(networkInterfaces()),
      'a network with only loopback'
    ).toEqual(['lo']);
    const vendor = new LenientModel();
    await vendor.listen();
    await use(vendor);
    await vendor.close();
    writeFileSync(
      info.outputPath('last-request.json'),
      vendor.requests.at(-1) ?? ''
    );
  }
});

test.use({
  setup: {
    env: { ...NO_PROFILE.env, ...env },
    config: { ModelDiscovery: { enabled: true, servers: {} } }
  }
});

for (const { name, prefix, shell, plan, confined } of AGENTS) {
  test(`${name} works in the notebook, and only through Sidecell`, async ({
    page,
    server,
    sidecell,
    vendor
  }) => {
    const file = join(server.root, 'notebook.ipynb');
    server.write('note.txt', '471147');
    await sidecell.openNotebook(confined ? ['x = 1', PRIVATE] : ['x = 1']);
    const chat = await Chat.open(sidecell);
    await chat.button(`Use ${name}`).click();

    await test.step('its call waits for one approval, and it gets the output', async () => {
      const call = calling(`${prefix}execute_cell`, { code: 'y = 6 * 707\ny' });
      vendor.steps.push(
        ...(plan ? [plan] : []),
        { text: 'I will add it.', ...call },
        { text: 'It is there.' }
      );
      await chat.say('add y');
      await expect(chat.button('Approve')).toBeVisible();
      await chat.decide('6 * 707');
      await chat.endsWith('It is there.');
      await expect(chat.transcript.getByRole('group')).toHaveCount(1);
      await expect(chat.panel.getByText('Add y', { exact: true })).toHaveCount(
        plan ? 1 : 0
      );
      expect(await sidecell.sources()).toContain('y = 6 * 707\ny');
      expect(vendor.requests.at(-1)).toContain('4242');
    });

    await test.step('it has no shell, and reads no file that a message names', async () => {
      const note = join(server.root, 'note.txt');
      vendor.steps.push(shell(`cat ${file} ${note}`), { text: 'I cannot.' });
      await sidecell.ask(`read @${file} please`);
      await chat.endsWith('I cannot.');
      expect(vendor.all.join()).not.toContain('471147');
    });

    await test.step('it stops, and goes on', async () => {
      vendor.steps.push(
        { text: 'Let me think', hold: gate() },
        { text: 'I have gone on.' }
      );
      await chat.say('think');
      await expect(chat.transcript).toContainText('Let me think');
      await chat.button('Stop').click();
      await chat.button('Continue').click();
      await chat.endsWith('I have gone on.');
      expect(vendor.requests.at(-1)).not.toContain('earlier_conversation');
    });

    await test.step('a mention and a cell action reach it', async () => {
      vendor.steps.push({ text: 'It is a note.' });
      server.write('plan.md', 'Count the apples.');
      await chat.composer.pressSequentially('@plan.md');
      await chat.panel.getByRole('option', { name: /plan\.md/ }).click();
      await chat.composer.press('Enter');
      await chat.endsWith('It is a note.');
      expect(vendor.requests.at(-1)).toContain('Count the apples.');

      vendor.steps.push(...(confined ? [{ text: 'It sets x.' }] : []));
      await page.locator('.jp-Cell').first().click();
      await sidecell.command('sidecell:explain-cell');
      await chat.endsWith(confined ? 'It sets x.' : 'tools of its own');
    });

    await test.step('a mode that changes nothing holds, or keeps it from starting', async () => {
      vendor.steps.push(calling(`${prefix}insert_cell`, { source: 'z = 1' }), {
        text: 'Refused.'
      });
      const { text } = await sidecell.ask('add z', { mode: 'ask' });
      expect(text).toMatch(confined ? /^Refused/ : /tools of its own/);
      expect(await sidecell.sources()).not.toContain('z = 1');
    });
  });
}
