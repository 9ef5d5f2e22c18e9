import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EVERYTHING, expect, test } from './fixtures';
import { Chat, gate } from './harness/chat';
import { call, results } from './harness/script';

const TRAIN = 'import time\nprint("training", flush=True)\ntime.sleep(600)';

test.use({ settings: { autoApprove: EVERYTHING } });

test('a cell saved with CRLF shows what runs, and a restart asks first', async ({
  page,
  model,
  sidecell
}) => {
  const source =
    'price = 10\r\ncount = 3\r\ntax = 1\r\nprint(price * count + tax)';
  await sidecell.openNotebook([source]);
  await sidecell.runAll();
  const chat = await Chat.open(sidecell);
  const lines = page.locator('.jp-Notebook .jp-InputArea-editor .cm-line');
  const [find, replace] = ['count = 3\ntax = 1', 'count = 3\ntax = 5'];
  model.script(
    call('edit_cell', { cell_id: 'c0', find, replace, run: true }),
    call('run_notebook', { restart: true })
  );

  await chat.say('Raise the tax');
  await expect(chat.card('Restart')).toContainText('loses your variables');
  await expect(lines).toHaveText(
    source.replace('x = 1', 'x = 5').split('\r\n')
  );
  await chat.button('Stop').click();
  await chat.endsWith('Stopped.');
  expect(results(model, 1)[0]).toMatch(/ran.\n35/);

  await sidecell.command('sidecell:undo');
  expect(await sidecell.sources()).toEqual([source]);
  await expect(lines).toHaveText(source.split('\r\n'));
});

test(
  'switching tasks asks first, and a reload loses nothing',
  { tag: '@slow' },
  async ({ page, model, server, sidecell }) => {
    await sidecell.openNotebook(['a = 1']);
    const chat = await Chat.open(sidecell);
    const dialog = page.getByRole('dialog');
    const saved = await (await server.fetch('files/notebook.ipynb')).text();
    page.on('dialog', leaving => void leaving.accept());
    model.script(call('execute_cell', { code: TRAIN }), {
      text: 'So far',
      hold: gate()
    });

    await chat.say('Train');
    await expect(page.locator('.jp-OutputArea').last()).toContainText(
      'training'
    );
    await chat.button('New task').click();
    await expect(dialog).toContainText('"Train" is still running code');
    await dialog.getByRole('button', { name: 'Cancel' }).click();
    await chat.say('How is it going?');
    await expect(chat.transcript).toContainText('So far');
    await chat.say('Then plot it');
    await expect(chat.panel).toContainText('Queued');
    await expect(chat.button('Stop')).toBeVisible();

    await sidecell.autosaved();
    // The file as it is when a reload comes before the first autosave.
    server.write('notebook.ipynb', saved);
    await sidecell.reload();
    await sidecell.command('sidecell:open');
    await expect(
      chat.panel.getByRole('list', { name: 'Queued messages' })
    ).toContainText('Then plot it');
    await chat.button('Reapply').click();
    await expect.poll(() => sidecell.sources()).toEqual(['a = 1', TRAIN]);
    await chat.button('Stop').click();
    await expect(page.getByText('| Idle')).toBeVisible();

    await chat.button('New task').click();
    await expect(chat.transcript.getByText('Train')).toHaveCount(0);
    await chat.mode.selectOption('ask');
    await chat.composer.fill('A draft');
    await sidecell.reload();
    await sidecell.command('sidecell:open');
    await expect(chat.composer).toHaveValue('A draft');
    await expect(chat.mode).toHaveValue('ask');
    await expect(chat.panel).not.toContainText('Train');

    await test.step('a log with a damaged first line is listed, and opens', async () => {
      const [name] = readdirSync(server.dataDir, { recursive: true })
        .map(String)
        .filter(path => path.endsWith('log.jsonl'));
      const log = join(server.dataDir, name);
      writeFileSync(log, readFileSync(log).subarray(20));
      await chat.button('History').click();
      await chat.button('Train').click();
      await expect(chat.panel).toContainText(
        "Line 1 of this task's log is damaged"
      );
      await expect(chat.transcript).toContainText('Add and run a cell');
      await expect(chat.mode).toHaveValue('code');
    });
  }
);
