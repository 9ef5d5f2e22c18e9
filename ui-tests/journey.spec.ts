import { expect, test } from './fixtures';
import { calling, Chat, gate } from './harness/chat';

const LOAD = "import pandas as pd\nsales = pd.read_csv('sales.csv')";
const PLOT = "sales.groupby('month')['revenue'].sum().plot.bar();";

test('a newcomer asks for a plot, approves, reloads and goes on @wheel', async ({
  model,
  page,
  server,
  sidecell
}) => {
  server.write('sales.csv', 'month,revenue\nJan,10\nJan,5\nFeb,30\n');
  await sidecell.openNotebook(['']);
  const chat = await Chat.open(sidecell);
  await expect(chat.composer).toBeFocused();
  const streaming = gate();
  model.script(
    {
      reasoning: 'The file comes first.',
      text: 'I will load the file.',
      ...calling('execute_cell', { code: LOAD }),
      hold: streaming
    },
    calling('execute_cell', { code: PLOT }),
    { text: 'February has the **highest** revenue.' }
  );
  await page.keyboard.type('load sales.csv and plot revenue by month');
  await page.keyboard.press('Enter');

  await test.step('the code shows as it arrives, and waits for approval', async () => {
    await expect(chat.transcript).toContainText('import pandas as pd');
    await expect(chat.transcript).not.toContainText('The file comes first.');
    await chat.button('Reasoning').click();
    await expect(chat.transcript).toContainText('The file comes first.');
    await expect(chat.button('Approve')).toBeHidden();
    streaming.open();
    await expect(page.locator('.jp-sidecell-announcer')).toContainText(
      'Approval needed'
    );
    expect(await sidecell.sources()).toEqual(['']);
  });

  await test.step('approving works by keyboard', async () => {
    // The announcement and the status line can come a frame before the panel is drawn.
    await expect(chat.button('Approve')).toBeVisible();
    await chat.composer.press('Shift+Tab');
    await page.keyboard.press('Enter');
    await expect(chat.button('Approve')).toBeFocused();
    await page.keyboard.press('Enter');
    await expect(chat.composer).toBeFocused();
    await chat.decide('groupby', 'Allow for this task');
  });

  await chat.endsWith('February has the highest revenue.');
  expect(await sidecell.sources()).toEqual([LOAD, PLOT]);
  await expect(page.locator('.jp-OutputArea img')).toBeVisible();
  await expect(chat.button('Auto-approve: Read, Edit, Run')).toBeVisible();

  await test.step('after a reload the task goes on, with what was allowed', async () => {
    await expect.poll(() => server.read('notebook.ipynb')).toContain('png');
    await sidecell.reload();
    await Chat.open(sidecell);
    const thumbnail = chat.transcript.getByRole('img', { name: /Image from/ });
    await expect(thumbnail).toHaveJSProperty('complete', true);
    await expect(thumbnail).not.toHaveJSProperty('naturalWidth', 0);
    model.script(calling('execute_cell', { code: 'sales.revenue.sum()' }), {
      text: 'That is the total.'
    });
    await chat.say('and the total?');
    await chat.endsWith('That is the total.');
    expect(model.requests.at(-1)?.text).toContain('plot revenue by month');
    expect(model.requests.at(-1)?.text).toMatch(/int64\(45\)/);
  });
});
