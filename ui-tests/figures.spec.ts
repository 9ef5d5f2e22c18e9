import { EVERYTHING, expect, test } from './fixtures';
import { runCommand } from './harness/command';
import { notebookOf } from './harness/notebook';
import { call } from './harness/script';
import { allowWhereUnconfinable, statuses, verify } from './harness/verify';

test.use({ settings: { autoApprove: EVERYTHING } });

const markdown = (source: string) => ({
  cell_type: 'markdown' as const,
  source
});

const FINDINGS = [
  {
    // The code has been changed since it gave this output.
    source: 'print("n = 140\\nlate 0.43")',
    execution_count: 7,
    outputs: [
      {
        output_type: 'stream',
        name: 'stdout',
        text: 'n = 172\nlate 0.4812\n'
      }
    ]
  },
  markdown('1. In 2024 there were n = 172 orders, and 48% were late.')
];

test('Markdown goes stale with its outputs, for the user, the model and Verify', async ({
  page,
  model,
  sidecell
}) => {
  const mark = page.locator('.jp-MarkdownCell .jp-sidecell-mark-stale');
  const STALE =
    'Stale: 172 is now 140 in cell [1].\nStale: 48% is now 0.43 in cell [1].';
  await sidecell.openNotebook(FINDINGS);
  await expect(page.locator('.jp-MarkdownCell ol')).toBeVisible();
  model.script(call('run_notebook', { scope: 'all' }), { text: 'Ran.' });
  await sidecell.ask('Run it');
  expect(model.requests[1].text).toContain(
    'Markdown with outdated figures: c1 (172 is now 140 in c0, 48% is now 0.43 in c0)'
  );
  await expect(mark).toHaveAttribute('title', STALE);

  await sidecell.autosaved();
  await sidecell.reload();
  await expect(mark).toHaveAttribute('title', STALE);

  await allowWhereUnconfinable(page);
  const verdict = await verify(sidecell);
  expect([verdict.ok, statuses(verdict)]).toEqual([false, ['same', 'stale']]);
  await page.getByRole('button', { name: '1 stale' }).click();
  await expect(page.locator('.jp-sidecell-verify-report')).toContainText(
    'The text says 172, and the output now says 140.'
  );

  await page.locator('.jp-MarkdownCell').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Keep Stale Figures' }).click();
  await expect(mark).toHaveCount(0);
  expect((await sidecell.cells())[1].metadata).toEqual({});
});

test("a reply's figures lead to their outputs, prices stay text, and a rule is remembered", async ({
  page,
  server,
  model,
  sidecell
}) => {
  const { panel } = sidecell;
  await sidecell.openNotebook(['print("median", 57000 / 1)', 'x = 1']);
  const answer = {
    text: 'The median is **$57,000**, the top 91.5k and the mean 61,250, so $m = 57000$. Costs $5-$10. Profit in k$\n\n```rule\nPay means gross yearly pay.\n```'
  };
  model.script(
    call('execute_cell', { cell_id: 'c0' }),
    call('execute_cell', { code: 'print("top", 183000 / 2)', scratch: true }),
    call('insert_cell', {
      cell_type: 'markdown',
      source: 'From $57,000 down to *a mere* $30,000, with $r = 0.3$.'
    }),
    answer,
    answer
  );
  await sidecell.ask('Remember that pay is gross. What is the median?');
  expect(model.requests[0].text).toContain('```rule');

  const cell = page.locator('.jp-MarkdownCell .jp-RenderedMarkdown');
  await expect(cell.locator('mjx-container')).toHaveCount(1);
  await expect(cell).toContainText('From $57,000 down to a mere $30,000');

  const reply = panel.locator('.jp-sidecell-reply').last();
  await expect(reply).toContainText('Costs $5-$10. Profit in k$');
  await expect(reply.locator('.jp-sidecell-unsourced')).toHaveText(['61,250']);
  await expect(reply.locator('.jp-sidecell-figure mjx-container')).toHaveCount(
    1
  );
  await expect(
    reply.locator('.jp-sidecell-unbroken', { hasText: '57,000' })
  ).toContainText('$57,000');
  await reply.getByRole('button', { name: '91.5k' }).click();
  await expect(reply).toContainText('top 91500.0');
  await page.locator('.jp-Notebook .jp-Cell').nth(1).click();
  await reply.getByRole('button', { name: '57,000' }).click();
  await expect(page.locator('.jp-Cell.jp-mod-active')).toContainText(
    'median 57000.0'
  );

  await reply.getByRole('button', { name: 'Add to the rules' }).click();
  await expect(reply).toContainText('Remembered');
  expect(server.read('.jupyter/rules.md')).toBe(
    '- Pay means gross yearly pay.\n'
  );

  model.script({ text: 'Hello.' });
  await panel.getByRole('textbox', { name: 'Message' }).fill('/new go on');
  await page.keyboard.press('Enter');
  await expect(panel).toContainText('Hello.');
  const { text, body } = model.requests.at(-1)!;
  expect(body.messages).toHaveLength(2);
  expect(text).toMatch(
    /Pay means gross yearly pay[^]*<earlier_tasks>[^]*What is the median\? → The median is[^]*go on/
  );

  model.script({ text: '```rule\n- One.\n- Two.\n```' });
  await panel.getByRole('textbox', { name: 'Message' }).fill('/init');
  await page.keyboard.press('Enter');
  await panel.getByRole('button', { name: 'Add to the rules' }).click();
  await expect(panel).toContainText('Remembered');
  expect(model.requests.at(-1)!.tools).not.toContain('execute_cell');
  expect(server.read('.jupyter/rules.md')).toContain(
    'pay.\n\n- One.\n- Two.\n'
  );
});

test(
  'Markdown goes stale with no page too',
  { tag: '@slow' },
  async ({ server, model }) => {
    server.write('a.ipynb', notebookOf(FINDINGS));
    model.script(call('run_notebook', { scope: 'all' }), { text: 'Ran.' });
    const run = await runCommand(server, [
      'run',
      'a.ipynb',
      'Go',
      '--approve',
      'edit,execute'
    ]);
    expect(run.status, run.stderr).toBe(0);
    const check = await runCommand(server, ['verify', 'a.ipynb', '--yes']);
    expect(check.stdout).toContain(
      'Cell 2 is Markdown with outdated figures: 172 is now 140'
    );
    expect(check.status).toBe(1);
  }
);
