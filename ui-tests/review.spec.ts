import { EVERYTHING, expect, test } from './fixtures';
import { Chat, gate } from './harness/chat';
import { call, DONE, results } from './harness/script';
import { allowWhereUnconfinable } from './harness/verify';

const FILL = 'df["n"].fillna(0, inplace=True)';

test('a repair that changes results is reported, reviewed and taken back', async ({
  model,
  page,
  server,
  sidecell
}) => {
  await sidecell.openNotebook([
    'import pandas as pd, matplotlib.pyplot as plt\ndf = pd.DataFrame({"n": [1, None, 3, None]})',
    'df["n"] = df["n"].fillna(0)',
    'print("Counted:", df["n"].count())',
    'df["n"].plot(figsize=(3, 2), marker="o");'
  ]);
  await sidecell.runAll();
  const start = await sidecell.cells();
  const chat = await Chat.open(sidecell);

  await test.step('the calls of a reply are approved together, by keyboard', async () => {
    const calls = [
      call('edit_cell', { cell_id: 'c1', replace: FILL }),
      call('write_file', { path: 'tools.py', content: 'RATE = 2\n' }),
      call('run_notebook'),
      call('execute_cell', { code: 'df = df.dropna()\ndf' })
    ].flatMap(reply => reply.calls);
    model.script({ calls }, DONE);
    await chat.say('Repair it');
    await expect(chat.button('Approve all 4', chat.transcript)).toBeVisible();
    await expect(chat.card('RATE = 2')).toContainText('tools.py');
    await expect(chat.card('dropna')).toContainText('Add and run a cell');
    await chat.composer.press('ControlOrMeta+Shift+Enter');
    await chat.endsWith('Done.');
  });

  await test.step('the model and the card are told what warned and changed', async () => {
    expect(results(model, 2)[0]).toMatch(
      /- Counted: 4\n\+ Counted: 2[^]*An image differs[^]*Cell c1 warned: \w+(Error|Warning): A value/
    );
    const card = chat.card('Run 4 cells');
    await expect(card.locator('mark')).toHaveText(['4', '2']);
    await expect(card).toContainText('chained assignment');
  });

  await test.step('the review shows it all, and takes each part back', async () => {
    await chat.button('Review task').click();
    const review = page.locator('.jp-sidecell-review');
    const row = (hasText: string) =>
      review.getByRole('listitem').filter({ hasText }).first();
    await expect(review.getByRole('status')).toContainText(
      '2 cells changed · 1 file changed · 3 results differ · 1 new warning'
    );
    await expect(row('.plot(').getByRole('img')).toHaveCount(2);
    await expect(row('4 → 2 rows')).toBeVisible();
    for (const text of ['tools.py', 'inplace=True']) {
      await chat.button('Revert', row(text)).click();
      await expect(row(text)).toBeHidden();
    }
    expect(() => server.read('tools.py')).toThrow();
    expect((await sidecell.sources())[1]).toBe(start[1]?.source);
    await chat.button('Undo the whole task', review).click();
    await expect(review).toContainText('are as they were before it');
    expect(await sidecell.cells()).toEqual(start);
  });

  await test.step('undoing the last cells leaves the others in view', async () => {
    await sidecell.open();
    await sidecell.set({ autoApprove: EVERYTHING });
    const add = (code: string) => call('execute_cell', { code });
    model.script(add('print("row\\n" * 90)'), add('"the end"'), DONE);
    await sidecell.ask('Print the rows');
    const last = page.locator('.jp-Notebook .jp-Cell').last();
    await expect(last).toBeInViewport();
    await chat.button('Undo this turn').click();
    await expect(last).toContainText('.plot(');
    await expect(last).toBeInViewport({ ratio: 0.9 });
  });
});

test("a long cell's Fix and diff are in view, and a shortcut waits for its second key", async ({
  model,
  page,
  sidecell
}) => {
  const long = (last: string) =>
    [...Array.from({ length: 57 }, (_, at) => `x${at} = ${at}`), last].join(
      '\n'
    );
  const traceback = Array.from({ length: 90 }, (_, at) => `frame ${at}`);
  await sidecell.openNotebook(
    [
      {
        source: long('1 / 0'),
        execution_count: 1,
        outputs: [{ output_type: 'error', ename: 'E', evalue: '', traceback }]
      }
    ],
    { kernel: false }
  );
  const panel = page.locator('.jp-NotebookPanel');
  await panel
    .locator('.jp-OutputArea')
    .evaluate(it => it.scrollIntoView({ block: 'center' }));
  await expect(
    panel.getByRole('button', { name: 'Fix', exact: true })
  ).toBeInViewport();

  await panel.getByText('x0 = 0').click();
  model.script(call('edit_cell', { cell_id: 'c0', replace: long('1 / 1') }));
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByText('Press the second key')).toBeVisible();
  await page.keyboard.press('f');
  const proposal = panel.getByRole('group', { name: 'Proposed edit' });
  await expect(panel.getByText('1 proposed change')).toBeVisible();
  await expect(proposal).toBeInViewport({ ratio: 1 });
  expect(await sidecell.sources()).toEqual([long('1 / 0')]);
});

test("Verify is offered only after a finished turn, and the review shows the user's rerun @slow", async ({
  model,
  page,
  sidecell
}) => {
  await allowWhereUnconfinable(page);
  await sidecell.set({ autoApprove: EVERYTHING });
  await sidecell.openNotebook([
    'n = 9',
    'print("n is", n)',
    'import warnings\nwarnings.warn("One\\nTwo")'
  ]);
  await sidecell.runAll();
  const chat = await Chat.open(sidecell);
  const change = (replace: string) => {
    model.script(call('edit_cell', { cell_id: 'c0', replace }), DONE);
    return sidecell.ask('Change it');
  };
  await change('n = 5');
  await expect(chat.button('Verify')).toBeVisible();
  model.script({ text: 'A slow reply', hold: gate() });
  await chat.say('Go on');
  await expect(chat.transcript).toContainText('A slow');
  await chat.button('Stop').click();
  await expect(chat.button('Review task')).toBeVisible();
  await expect(chat.button('Verify')).toBeHidden();

  await sidecell.open();
  await sidecell.runAll();
  model.script(call('run_notebook', { scope: 'verify' }), DONE);
  await sidecell.ask('Verify');
  expect(results(model, 1)[0]).toContain('c2 warned: UserWarning: One Two');
  await page.getByRole('button', { name: 'Verified, 1 warned' }).click();
  await expect(page.getByRole('listitem', { name: 'Cell [6]' })).toContainText(
    'UserWarning'
  );

  await chat.button('Review task').click();
  await expect(page.locator('.jp-sidecell-review ins').last()).toHaveText(
    'n is 5'
  );
  await change('n = 6');
  await expect(chat.button('Verify')).toBeVisible();
  await sidecell.command('sidecell:new-task');
  await expect(chat.button('Verify')).toBeHidden();
});
