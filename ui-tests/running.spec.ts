import { EVERYTHING, expect, test } from './fixtures';
import { Chat } from './harness/chat';
import { validateSaved } from './harness/nbformat';
import { call, DONE, results } from './harness/script';
import { anotherPage, editByHand, TRAIN, Training } from './harness/training';

test.use({ settings: { autoApprove: EVERYTHING } });

test('a question is answered while a cell runs, whose output outlasts the page', async ({
  model,
  page,
  server,
  sidecell
}) => {
  const training = new Training(server);
  await sidecell.openNotebook(['a = 1']);
  const chat = await Chat.open(sidecell);
  model.script(call('execute_cell', { code: TRAIN }), {
    text: 'It is in its first epoch.'
  });
  await chat.say('Train');
  await training.underWay();
  expect((await sidecell.ask('How is it going?')).text).toContain('first');
  expect(results(model, 1)[0]).toMatch(/still running.*\nepoch 1/);
  await expect(chat.panel).toContainText("Waiting for the agent's cell");

  await test.step('the end of the cell wakes the agent', async () => {
    const again = TRAIN.replace('"go"', '"go on"');
    model.script(call('execute_cell', { code: again }));
    await training.finish();
    await expect.poll(() => training.starts).toBe(2);
    expect(model.requests.at(-1)?.text).toMatch(
      /left running has ended[^]*epoch 2\n0.93/
    );
    await expect.poll(() => training.onDisk()).toContain('go on');
  });

  await test.step('the next cell ends while no page is open', async () => {
    await page.close();
    server.write('go on', '');
    await expect.poll(() => training.kept()).toContain('"end": "idle"');
    const back = await anotherPage(page, server);
    await expect(back.page.locator('.jp-OutputArea').last()).toContainText(
      /epoch 1\s+epoch 2[^]*0.93/
    );
    const chat = await Chat.open(back.sidecell);
    await chat.endsWith('The agent paused when its page was closed.');
    expect(model.requests).toHaveLength(3);
    model.script(DONE);
    await chat.button('Continue').click();
    await chat.endsWith('Done.');
    expect(results(model, 1)[0]).toMatch(/ran.\nepoch 1\nepoch 2\n0.93/);
    await back.sidecell.autosaved();
    validateSaved(server, 'notebook.ipynb');
    expect(training.starts).toBe(2);
  });
});

test(
  'a second tab follows a task, edits beside it and takes it over',
  { tag: '@slow' },
  async ({ model, page, server, sidecell }) => {
    const training = new Training(server);
    await sidecell.openNotebook(['a = 1']);
    model.script(
      call('execute_cell', { code: TRAIN }),
      call('execute_cell', { code: 'score * 100' }),
      DONE
    );
    const turn = sidecell.ask('Train');
    await training.underWay();
    const second = await anotherPage(page, server);
    const chat = await Chat.open(second.sidecell);
    await expect(chat.panel).toContainText('running in another browser tab');
    await editByHand(second.sidecell, 0, 'a = 2');
    await expect.poll(() => sidecell.sources()).toEqual(['a = 2', TRAIN]);

    await chat.button('Take over').click();
    expect((await turn).text).toContain('another browser tab');
    await training.finish();
    await chat.endsWith('Done.');
    expect(results(model, 2)).toEqual([
      expect.stringContaining('epoch 1\nepoch 2\n0.93'),
      expect.stringContaining('93.0')
    ]);
    await expect(sidecell.panel).toContainText('Done.');
    await expect(page.locator('.jp-OutputArea').last()).toContainText('93.0');
    await expect(page.getByRole('dialog')).toHaveCount(0);
    await expect(second.page.getByRole('dialog')).toHaveCount(0);

    const undone = second.sidecell.command('sidecell:undo');
    await second.page
      .getByRole('dialog')
      .getByRole('button', { name: 'Undo' })
      .click();
    await undone;
    expect(await second.sidecell.sources()).toEqual(['a = 2']);
    expect(training.starts).toBe(1);
  }
);
