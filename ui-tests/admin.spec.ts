import { expect, test } from './fixtures';
import { Chat } from './harness/chat';
import { call, DONE, results } from './harness/script';

const REASON = 'Ask the help desk.';

test.use({
  settings: { autoApprove: ['read', 'execute'] },
  setup: {
    config: {
      SidecellPolicy: {
        profiles: {
          campus: { name: 'Campus', baseUrl: 'http://127.0.0.1/v1', model: 'm' }
        },
        allowed_endpoints: ['http://127.0.0.1:*'],
        disabled_tools: ['execute_command'],
        always_ask: ['execute'],
        rules: 'Never print names.',
        reason: REASON
      }
    }
  }
});

test("an administrator's policy binds the agent, and the panel says what is locked", async ({
  model,
  sidecell
}) => {
  await sidecell.openNotebook([
    { source: 'pay = 4711', metadata: { tags: ['sidecell-private'] } }
  ]);
  const chat = await Chat.open(sidecell);
  await expect(chat.panel).toContainText(
    `switched off: execute_command. ${REASON}`
  );
  model.script(
    call('execute_command', { command: 'ls' }),
    call('execute_cell', { code: 'files = !ls' }),
    call('insert_cell', { source: 'a = 1' }),
    call('run_notebook'),
    DONE
  );
  await chat.say('Go');
  await chat.decide('a = 1', 'Allow for this task');

  const running = chat.card('pay = 4711');
  await expect(running).toContainText('requires approval each time for: Run');
  await expect(chat.button('Allow for this task', running)).toBeHidden();
  await chat.button('Auto-approve: Read, Edit').click();
  await expect(
    chat.panel.getByRole('checkbox', { name: /^Run/ })
  ).toBeDisabled();
  await chat.button('Revoke Edit').click();
  await chat.button('Auto-approve: Read').click();
  await chat.decide('pay = 4711');
  await chat.endsWith('Done.');

  await expect(chat.card('Run a command')).toContainText(
    /Not run.*Your administrator has switched this off/
  );
  expect(results(model, 4)[0]).toContain('administrator has switched off');
  expect(results(model, 4)[1]).toMatch(/switched off shell commands.*!ls/);
  expect(model.requests.at(-1)?.text).toContain('Never print names.');
  expect(model.requests.at(-1)?.text).not.toContain('4711');
});
