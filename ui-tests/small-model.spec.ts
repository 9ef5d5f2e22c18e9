import { expect, test } from './fixtures';
import { Chat } from './harness/chat';

const block = (code: string) => ({ text: `\`\`\`python\n${code}\n\`\`\`` });
const LOAD = "import pandas as pd\ndf = pd.read_csv('data/sales.csv')";

test('a model without tool calls sums a file in code blocks, and fixes a cell', async ({
  model,
  page,
  server,
  sidecell
}) => {
  server.write('data/sales.csv', 'month,revenue\nJan,110\nJan,55\nFeb,230\n');
  await sidecell.openNotebook(['']);
  const chat = await Chat.open(sidecell);
  const mended = `${LOAD}\nprint(df.revenue.sum())`;
  model.script(
    { status: 400, error: 'This model does not support tools' },
    { text: 'The total is 412.' },
    block(`${LOAD}\nprint(df['Revenue'].sum())`),
    block(mended),
    { text: 'The total is 395.' }
  );
  await chat.say('What is the total revenue in sales.csv?');
  await chat.decide('Revenue', 'Allow for this task');
  await chat.endsWith('The total is 395.');
  expect(await sidecell.sources()).toEqual([mended]);
  expect(model.requests[1].tools).toEqual([]);
  expect(model.requests[1].text).toMatch(/revenue \(int64\)[^]*read_csv/);
  await expect(chat.transcript).toContainText('writes code blocks instead');
  await expect(chat.transcript).toContainText('No output shows 412');

  await test.step('undo takes the cell and its variables back', async () => {
    await chat.button('Undo this turn').click();
    await expect.poll(() => sidecell.sources()).toEqual(['']);
    const panel = await sidecell.notebook();
    await panel.evaluate(({ model }) =>
      model?.sharedModel.cells[0].setSource('len(df)')
    );
    await sidecell.runAll().catch(() => undefined);
    await expect(page.locator('.jp-OutputArea')).toContainText('NameError');
  });

  await test.step('Fix replaces the failing cell', async () => {
    model.script(block("len('df')"), { text: 'It is fixed.' });
    await chat.button('Fix', page.locator('.jp-NotebookPanel')).click();
    await chat.endsWith('It is fixed.');
    expect(await sidecell.sources()).toEqual(["len('df')"]);
    await expect(page.locator('.jp-OutputArea-output')).toHaveText('2');
  });
});
