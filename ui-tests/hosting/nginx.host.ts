import { Chat } from '../harness/chat';
import { call, DONE } from '../harness/script';
import { expect, test } from './fixtures';
import { putNginxBefore } from './hosts';
import { callMcp, takeJourney } from './journey';

test('behind nginx, replies and the output of commands still stream, and MCP works', async ({
  jupyter,
  machine,
  model,
  page
}) => {
  const site = await jupyter('newest', { baseUrl: '/jupyter' });
  await putNginxBefore(machine, site);
  const sidecell = await takeJourney(page, site, model);
  const chat = await Chat.open(sidecell);

  const command = 'echo line $((6 * 7)); until [ -e go ]; do sleep 0.1; done';
  model.script(call('execute_command', { command }), DONE);
  await chat.say('run it');
  await expect(chat.transcript).toContainText('line 42');
  site.write('go', '');
  await chat.endsWith('Done.');

  await callMcp(chat, site, model);
});
