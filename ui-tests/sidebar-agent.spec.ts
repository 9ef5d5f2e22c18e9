import { resolve } from 'node:path';
import { expect, NO_PROFILE, test } from './fixtures';
import { Chat } from './harness/chat';

const AGENT = [process.execPath, resolve(__dirname, 'mock/agent.mjs')];

test.use({
  setup: {
    ...NO_PROFILE,
    config: { SidecellAgents: { commands: { scripted: AGENT } } }
  }
});

test('someone with only an outside agent works, stops, undoes and reloads', async ({
  page,
  server,
  sidecell
}) => {
  // The agent reads its script from its working folder.
  const script = resolve(server.dataDir, 'sidecell/agents/script.json');
  const lastPrompt = () =>
    server.read(`${script}.prompts`).trim().split('\n').at(-1);
  await sidecell.openNotebook(['x = 1'], { path: 'work/a b.ipynb' });
  const sources = () => sidecell.sources('work/a b.ipynb');
  const chat = await Chat.open(sidecell);
  await chat.button('Use scripted').click();
  server.write(script, [
    [
      { text: 'I will add a cell.' },
      { plan: 'Add y' },
      { call: 'execute_cell', args: { code: 'y = 6 * 7\ny' } },
      { own: 'rm old.csv' },
      { text: 'It is **there**.' }
    ],
    [{ text: 'Let me think' }, 'wait'],
    [{ text: 'I remember.' }]
  ]);

  await test.step('its calls wait for approval in the chat', async () => {
    await chat.say('add y');
    await chat.decide('6 * 7');
    await expect(chat.panel).toContainText('Add y');
    await expect(chat.card('rm old.csv')).toContainText('cannot check or undo');
    await chat.decide('rm old.csv');
    await chat.endsWith('It is there.');
    expect(await sources()).toEqual(['x = 1', 'y = 6 * 7\ny']);
    expect(lastPrompt()).toMatch(/x = 1.*add y/);
  });

  await test.step('its turn can be undone, and the next one stopped', async () => {
    const undoing = sidecell.command('sidecell:undo');
    const dialog = page.getByRole('dialog');
    await expect(dialog).toContainText('rm old.csv');
    await chat.button('Undo', dialog).click();
    await undoing;
    expect(await sources()).toEqual(['x = 1']);
    await chat.say('think');
    await expect(chat.transcript).toContainText('Let me think');
    await chat.button('Stop').click();
    await chat.endsWith('Stopped.');
    expect(lastPrompt()).toMatch(/undid|undone/);
  });

  await test.step('after a reload a new process is told the task', async () => {
    await sidecell.reload('work/a b.ipynb');
    await Chat.open(sidecell);
    await expect(chat.transcript).toContainText('Let me think');
    await chat.say('remember?');
    await chat.endsWith('I remember.');
    expect(lastPrompt()).toMatch(/earlier_conversation.*add y.*remember\?/);
  });
});
