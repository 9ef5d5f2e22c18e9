import { EVERYTHING, expect, NO_PROFILE, test } from './fixtures';
import { calling, Chat, gate } from './harness/chat';

const REPLY = `It rose from $5 to $12, as $x^2$ and \\(y\\) show.

$$
a - b
$$

1. Add them:
   \`\`\`r
   df$a + df$b
   \`\`\`

![chart](/leak.png) <img src="/leak.gif"> [run](javascript:alert(1))
$\\mmlToken{mglyph}[src="/leak.svg"]{}$ and [the docs](https://example.org/)`;

test('a reply has maths, prices and code, and loads nothing', async ({
  context,
  model,
  page,
  sidecell
}) => {
  await context.grantPermissions(['clipboard-read']);
  const urls: string[] = [];
  page.on('request', request => urls.push(request.url()));
  const chat = await Chat.open(sidecell);

  await test.step('tasks that cannot be listed are reported, and tried again', async () => {
    const tasks = /\/sidecell\/tasks/;
    await page.route(tasks, route => route.fulfill({ status: 500 }));
    await chat.button('New notebook').click();
    await expect(chat.panel).toContainText('The tasks could not be loaded.');
    await page.unroute(tasks);
    await chat.button('Retry').click();
  });

  await test.step('an Enter that confirms composed text does not send', async () => {
    await chat.composer.fill('東京の');
    for (const init of [{ isComposing: true }, { keyCode: 229 }]) {
      await chat.composer.dispatchEvent('keydown', { key: 'Enter', ...init });
    }
    await expect(chat.composer).toHaveValue('東京の');
    await chat.composer.press('Shift+Enter');
    await page.keyboard.insertText('売上');
    model.script({ text: REPLY });
    await chat.composer.press('Enter');
    await chat.endsWith('from $5 to $12');
    expect(model.requests).toHaveLength(1);
    expect(model.requests[0].text).toContain('東京の\n売上');
  });

  await expect(chat.transcript.locator('mjx-container')).toHaveCount(3);
  await expect(chat.transcript.getByRole('link')).toHaveText(['the docs']);
  const code = chat.transcript.locator('.jp-sidecell-code-block');
  await expect(code.locator('span[class]', { hasText: '+' })).toBeVisible();
  await chat.button('Copy', code).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    'df$a + df$b'
  );
  await chat.button('Insert as cell').click();
  await expect
    .poll(() => sidecell.sources('Untitled.ipynb'))
    .toEqual(['', 'df$a + df$b']);
  expect(urls.filter(url => url.includes('leak'))).toEqual([]);
});

test('approvals wait for the user, who keeps the focus and the last word', async ({
  model,
  page,
  sidecell
}) => {
  await sidecell.openNotebook(['a = 1', '']);
  const chat = await Chat.open(sidecell);
  const typing = gate();
  const insert = source => calling('insert_cell', { source, after: 'c0' });
  model.script({ ...insert('b = 0'), hold: typing }, insert('b = 2'));
  await chat.say('Add b');
  await page.notebook.enterCellEditingMode(1);
  await page.keyboard.type('mine');
  typing.open();
  await expect(chat.button('Approve')).toBeVisible();
  await page.keyboard.type(' too');
  expect(await sidecell.sources()).toEqual(['a = 1', 'mine too']);

  await test.step('a rejection carries its reason', async () => {
    await chat.decide('b = 0', 'Reject…');
    await page.keyboard.press('Escape');
    await expect(chat.button('Reject…')).toBeFocused();
    await page.keyboard.type('\nNot zero\n');
    await expect(chat.card('Not zero')).toContainText('Rejected');
    await expect(chat.card('b = 2')).toBeVisible();
    expect(model.requests[1].text).toContain('Not zero');
  });

  await test.step('a hidden panel raises notifications', async () => {
    const hidden = gate();
    model.script({ ...insert('c = 3'), hold: hidden });
    await chat.decide('b = 2');
    await page.sidebar.close('right');
    hidden.open();
    const toast = page.locator('.Toastify__toast', { hasText: 'Approval' });
    await expect(page.locator('.jp-sidecell-inline-bar')).toBeVisible();
    await expect(toast, 'the proposal shows in its cell').toBeHidden();
    await sidecell.command('launcher:create');
    await chat.button('Show', toast).click();
    await sidecell.open();
    await chat.button('Auto-approve: Read').click();
    await chat.panel.getByRole('checkbox', { name: /^Edit/ }).click();
    await expect(chat.button('Auto-approve: Read, Edit')).toBeVisible();
    model.script({ ...insert('d = 4') }, { text: 'All added.' });
    await chat.decide('c = 3');
    await chat.endsWith('All added.');
  });

  await test.step('a card finds its cell from another notebook', async () => {
    await sidecell.openNotebook([''], { path: 'other.ipynb', kernel: false });
    await expect(chat.panel).toContainText('This task works in notebook.ipynb');
    await chat.button('Go to the cell').first().click();
    await expect(page.locator('.jp-Cell.jp-mod-active:visible')).toContainText(
      'b = 2'
    );
    await sidecell.open('other.ipynb', { kernel: false });
    await chat.button('Switch to other.ipynb').click();
    await expect(chat.panel).toContainText('Works in other.ipynb');
  });
});

test.describe('without approvals', () => {
  test.use({ settings: { autoApprove: EVERYTHING } });

  test('running code can await input, be slow, and be stopped', async ({
    model,
    page,
    sidecell
  }) => {
    await sidecell.openNotebook(['']);
    const chat = await Chat.open(sidecell);
    const queue = chat.panel.getByRole('list', { name: 'Queued messages' });
    const forever = calling('execute_cell', { code: 'while True: pass' });

    await test.step('a message typed meanwhile is delivered once, after the result', async () => {
      const code = 'print("Hello", input("Name? "))';
      model.script(calling('execute_cell', { code }), { text: 'Greeted.' });
      await chat.say('Greet me');
      await expect(chat.panel).toContainText('cell is waiting for your input');
      await chat.say('use a log scale too');
      await expect(queue).toContainText('use a log scale too');
      await page.locator('.jp-Stdin-input').fill('Ada');
      await page.keyboard.press('Enter');
      await chat.endsWith('Greeted.');
      const [before, ...after] = model.requests[1].text.split('a log scale');
      expect(before).toContain('Hello Ada');
      expect(after).toHaveLength(1);
    });

    await test.step('a slow cell shows its time and a choice', async () => {
      await sidecell.set({ cellTimeout: 1 });
      model.script(forever, forever);
      await chat.say('Spin');
      await expect(chat.panel.getByRole('timer')).toHaveText(/^\d+:\d[1-9]$/);
      await chat.decide('taking a while', 'Interrupt');
      await expect(chat.card('Unfinished')).toBeVisible();
      await expect(chat.button('Keep waiting')).toBeVisible();
      expect(model.requests[3].last).toContain('KeyboardInterrupt');
    });

    await test.step('Stop leaves what was queued to the user', async () => {
      await chat.button('Stop').click();
      await chat.endsWith('Stopped.');
      model.script({ text: 'Thinking it over', hold: gate() });
      await chat.say('Think');
      await expect(chat.transcript).toContainText('Thinking it over');
      await chat.say('never mind');
      await chat.button('Stop').click();
      await chat.endsWith('Stopped.');
      await chat.button('Remove from the queue').click();
      await expect(queue).toBeHidden();
      expect(model.requests).toHaveLength(5);
    });

    await test.step('a model that only fails is paused', async () => {
      const failing = calling('execute_cell', { code: '1/0', scratch: true });
      model.script(failing, failing, failing);
      await chat.say('Divide');
      await chat.endsWith('Paused, because 3 attempts have failed.');
      await expect(chat.button('Continue')).toBeVisible();
    });
  });

  test('a long chat holds its place while a reply streams', async ({
    model,
    page,
    sidecell
  }) => {
    await sidecell.openNotebook(['']);
    const chat = await Chat.open(sidecell);
    const rows = chat.transcript.locator('> ol > li');
    // After the first call fails, the others are skipped.
    const calls = Array.from({ length: 150 }, (_, n) => ({ name: `t${n}` }));
    const reading = gate();
    model.script({ calls }, async () => {
      await reading;
      return { text: 'A paragraph.\n\n'.repeat(50) + 'The end.' };
    });
    await chat.say('The first message');
    await expect(chat.card('t149')).toContainText('Skipped');
    await expect(chat.card('t149')).toBeInViewport();
    expect(await rows.count()).toBeLessThan(100);

    const held = chat.card('t90');
    await chat.transcript.evaluate(list => (list.scrollTop = 0));
    await expect(chat.card('t89')).toBeAttached();
    await expect(held).toBeInViewport();
    const place = await held.boundingBox();
    reading.open();
    await chat.endsWith('The end.');
    expect(await held.boundingBox()).toEqual(place);

    await chat.transcript.hover();
    await expect(async () => {
      await page.mouse.wheel(0, -5000);
      await expect(rows.first()).toContainText('first message', {
        timeout: 100
      });
    }).toPass();
    await chat.button('Go to the latest message').click();
    await expect(chat.transcript.getByText('The end.')).toBeInViewport();
    expect(await rows.count()).toBeLessThan(100);
  });
});

test.describe('with stored profiles', () => {
  test.use({ setup: NO_PROFILE });

  test('a task keeps its model, and a fault comes with its remedy', async ({
    model,
    server,
    sidecell
  }) => {
    for (const name of ['first', 'second']) {
      const profile = { name, model: name, provider: 'openai-compatible' };
      await server.fetch('sidecell/models/profiles', {
        method: 'POST',
        body: JSON.stringify({
          ...profile,
          baseUrl: model.url,
          protocol: 'native'
        })
      });
    }
    await sidecell.openNotebook(['']);
    const chat = await Chat.open(sidecell);
    const picker = chat.panel.getByRole('combobox', { name: 'Model' });
    const chosen = picker.locator(':checked');
    await chat.mode.selectOption('ask');
    await picker.selectOption({ label: 'second' });
    await expect(chosen).toHaveText('second');
    await chat.mode.selectOption('code');
    await expect(chosen).toHaveText('second');
    await chat.mode.selectOption('ask');

    model.script({ status: 429, headers: { 'retry-after': '30' } });
    await chat.say('Hello');
    await expect(chat.panel).toContainText(/Trying again in [12]\d s/);
    await chat.button('Stop').click();

    model.script({ status: 401 });
    await chat.button('Continue').click();
    await chat.endsWith('401');
    await chat.composer.fill('A draft');
    await chat.button('Open the settings').click();
    await chat.button('Done').click();
    await expect(chat.composer).toHaveValue('A draft');

    model.script(
      { status: 400, error: 'second does not support tools' },
      { text: 'Hello to you.' }
    );
    await chat.button('Retry').click();
    await chat.button('Use XML tool calls').click();
    await chat.endsWith('Hello to you.');
    expect(model.requests.at(-1)).toMatchObject({
      body: { model: 'second' },
      tools: []
    });
  });
});

test.describe('without the server extension', () => {
  const jpserver_extensions = { jupyterlab_sidecell: false };
  test.use({ setup: { config: { ServerApp: { jpserver_extensions } } } });

  test('the panel gives the fix, and asks the server only when told to', async ({
    page,
    sidecell
  }) => {
    const asked: string[] = [];
    page.on('request', request => asked.push(request.url()));
    const chat = await Chat.open(sidecell);
    await expect(chat.panel).toContainText(
      'jupyter server extension enable jupyterlab_sidecell'
    );
    await sidecell.openNotebook([''], { kernel: false });
    await expect(chat.composer).toBeHidden();
    const routes = () =>
      asked.flatMap(url => /\/sidecell\/[^?]*/.exec(url) ?? []).sort();
    await expect
      .poll(routes)
      .toEqual(['/sidecell/models/profiles', '/sidecell/policy']);
  });
});
