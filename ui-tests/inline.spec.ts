import { IJupyterLabPageFixture } from '@jupyterlab/galata';
import { Locator } from '@playwright/test';
import { EVERYTHING, expect, test } from './fixtures';
import { Chat, gate } from './harness/chat';
import { call, DONE, results } from './harness/script';

const DISABLED = /lm-mod-disabled/;

const edit = (id: string, replace: string, run = false) =>
  call('edit_cell', { cell_id: id, replace, run });

const together = (...replies: ReturnType<typeof call>[]) => ({
  calls: replies.flatMap(reply => reply.calls)
});

const button = (within: Locator, name: string) =>
  within.getByRole('button', { name, exact: true });

/** The notebook in front, as a user finds their way in it. */
function notebookIn(page: IJupyterLabPageFixture) {
  const panel = page.locator('.jp-NotebookPanel:visible');
  const editor = (hasText: string) =>
    panel.locator('.jp-InputArea-editor').filter({ hasText });
  const item = (name: string | RegExp) =>
    page.locator('.lm-Menu-item', { hasText: name });
  return {
    panel,
    editor,
    item,
    card: (name: string) => panel.getByRole('group', { name, exact: true }),
    async openMenu(text: string) {
      await editor(text).click({ button: 'right' });
      await item(/^\s*Sidecell\s*$/).click();
    },
    async chord(key: string) {
      await page.keyboard.press('ControlOrMeta+k');
      await page.keyboard.press(key);
    }
  };
}

test('a cell is fixed, explained and sent to the chat from where it is', async ({
  model,
  page,
  server,
  sidecell
}) => {
  server.write('sales.csv', 'month,revenue\nJan,10\n');
  server.write(
    '.jupyter/commands/test.md',
    '---\nlabel: Write a Test\ncells: code\n---\nWrite a test for this.'
  );
  await sidecell.openNotebook([
    "prices = {'tea': 3}",
    { source: "token = 'hidden'", metadata: { tags: ['sidecell-private'] } },
    "prices['Tea'] * 2"
  ]);
  await sidecell.runAll();
  const { panel, editor, item, card, openMenu, chord } = notebookIn(page);
  const sent = () => model.requests.at(-1)?.text ?? '';
  const answer = async (text: string, act: () => Promise<unknown>) => {
    model.script({ text });
    await act();
    await chat.endsWith(text);
  };

  model.script(
    {
      text: 'The key is in lower case.',
      ...edit('c2', "prices['tea'] * 2", true)
    },
    DONE
  );
  await button(panel, 'Fix').click();
  await expect(card('Proposed edit')).toBeVisible();
  const chat = await Chat.open(sidecell);

  await test.step('one request holds all that a fix needs', async () => {
    expect(sent()).toMatch(
      /<attachment[^]*prices\['Tea'\][^]*KeyError[^]*"variable"[^]*tea/
    );
    await expect(chat.transcript).toContainText('Fix this error.');
    await button(card('Proposed edit'), 'Approve').click();
    await chat.endsWith('Done.');
    await expect(panel.locator('.jp-OutputArea-output')).toHaveText('6');
    await expect(button(panel, 'Fix')).toBeHidden();
  });

  await test.step('actions are enabled only where they apply', async () => {
    await openMenu('hidden');
    await expect(item('Explain Cell')).toHaveClass(DISABLED);
    await expect(item('Add to Chat')).toHaveClass(DISABLED);
    await page.keyboard.press('Escape');
    await page.keyboard.press('Escape');
    await openMenu('* 2');
    await expect(item('Fix Error')).toHaveClass(DISABLED);
    await expect(item('Write a Test')).not.toHaveClass(DISABLED);
    await answer('Twice three.', () => item('Explain Output').click());
    expect(sent()).toContain('Explain this output.');
  });

  await test.step('a selection is explained, and the task keeps its mode', async () => {
    await editor('* 2').dblclick({ position: { x: 20, y: 12 } });
    await answer('A dictionary.', () => chord('e'));
    expect(sent()).toMatch(/label="Selection">\nprices\n/);
    expect(JSON.stringify(model.requests.at(-1)?.body.tools)).not.toContain(
      'edit_cell'
    );
    await expect(chat.mode).toHaveValue('code');
    await expect(editor('* 2').getByRole('textbox')).toBeFocused();
  });

  await test.step("the cell's toolbar has the other actions, and the user's own", async () => {
    for (const [name, message] of [
      ['Write a Test', 'Write a test for this.'],
      ['Optimise Code', 'Optimise this code.'],
      ['Summarise Notebook', 'Summarise this notebook.'],
      ['Review Notebook', 'Review this notebook for mistakes.'],
      ['Tidy Up Notebook', 'Tidy up this notebook.']
    ] as const) {
      await panel
        .getByRole('button', { name: /Sidecell actions \(.*K/ })
        .click();
      await answer(`Answer to ${name}.`, () => item(name).click());
      expect(sent()).toContain(message);
    }
  });

  await test.step('several cells are added to the chat, but no private one', async () => {
    await sidecell.command('notebook:select-all');
    await sidecell.command('sidecell:add-to-chat');
    await expect(chat.composer).toBeFocused();
    await answer('They agree.', () => chat.say('Compare them'));
    expect(sent()).toMatch(
      /Tidy Up Notebook[^]*label="Cell 1"[^]*label="Cell 3"[^]*Compare them/
    );
    expect(sent()).not.toContain("'hidden'");
  });

  await test.step('a data file gets a notebook of its own', async () => {
    await sidecell.command('filebrowser:refresh');
    await page
      .locator('.jp-DirListing-item', { hasText: 'sales.csv' })
      .click({ button: 'right' });
    await answer('One month.', () => item('Analyse with Sidecell').click());
    expect(sent()).toMatch(/sales\.ipynb[^]*"sales\.csv"/);
    await expect(chat.mode).toHaveValue('analysis');
  });
});

test('changes are asked for and judged in their cells, also far out of view', async ({
  model,
  page,
  server,
  sidecell
}) => {
  const lines = (first: string, last: string) =>
    [first, ...'bcdefghi'.split('').map(name => `${name} = 0`), last].join(
      '\n'
    );
  await sidecell.openNotebook(
    [
      lines('rate = 0.1', 'total = 1'),
      'unused = 1',
      ...Array.from({ length: 58 }, (_, index) => `far_${index + 2} = 0`)
    ],
    { kernel: false }
  );
  await page.evaluate(async () => {
    const registry = await window.galata.getPlugin(
      '@jupyterlab/apputils-extension:settings'
    );
    await registry!.set(
      '@jupyterlab/notebook-extension:tracker',
      'windowingMode',
      'full'
    );
  });
  const { panel, editor, card, chord } = notebookIn(page);
  const proposal = card('Proposed edit');
  const bar = card('Proposed changes');
  const source = async (id: string) =>
    (await sidecell.cells()).find(cell => cell.id === id)?.source;
  const turn = (...steps: Parameters<typeof model.script>) => {
    model.script(...steps, DONE);
    return sidecell.ask('Go on');
  };

  await test.step('the Enter that confirms IME text sends nothing', async () => {
    await editor('rate').click();
    await page.keyboard.press('ControlOrMeta+e');
    const box = panel.getByRole('textbox', { name: 'What should change?' });
    await expect(box).toBeFocused();
    await page.keyboard.insertText('東京の売上');
    await box.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
    await box.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
    await expect(box).toHaveValue('東京の売上');
  });

  await test.step('the answer streams in, and stays out of the saved file', async () => {
    const streaming = gate();
    model.script({
      ...edit('c0', lines('rate = 0.9', 'total = 9')),
      hold: streaming
    });
    await page.keyboard.press('Enter');
    await expect(card('Writing…')).toContainText('rate = 0.9');
    streaming.open();
    await expect(proposal).toContainText('total = 9');
    await sidecell.save();
    expect(server.read('notebook.ipynb')).not.toContain('0.9');
    expect(model.requests).toHaveLength(1);
    expect(model.requests[0]?.text).toContain('東京の売上');
  });

  await test.step('it is refined, cut to one hunk and amended, and the card follows', async () => {
    const thinking = gate();
    model.script(
      () => thinking.then(() => edit('c0', lines('rate = 0.2', 'total = 2'))),
      DONE
    );
    await button(proposal, 'Refine…').click();
    await page.keyboard.type('smaller');
    await page.keyboard.press('Enter');
    await expect(card('Working…')).toBeVisible();
    thinking.open();
    await expect(proposal).toContainText('total = 2');
    expect(results(model, 1)[0]).toContain('smaller');
    const chat = await Chat.open(sidecell);
    await button(proposal, 'Reject hunk').last().click();
    await button(proposal, 'Amend').click();
    await page.keyboard.type('5');
    await page.keyboard.press('ControlOrMeta+z');
    await page.keyboard.type('2');
    await expect(chat.card('rate = 0.22')).not.toContainText('total = 2');
    await chord('y');
    await chat.endsWith('Done.');
    expect(await source('c0')).toBe(lines('rate = 0.22', 'total = 1'));
    expect(results(model, 1)[0]).toMatch(/amended[^]*rate = 0\.22/);
    await expect(panel.locator('.jp-Cell').first()).toBeFocused();
  });

  await test.step('a rejected new cell leaves nothing behind', async () => {
    model.script(call('insert_cell', { source: 'print(rate)', after: 'c0' }), {
      text: 'Left out.'
    });
    await chord('b');
    await page.keyboard.type('print it');
    await page.keyboard.press('Enter');
    await button(card('Proposed cell'), 'Reject').click();
    await expect(sidecell.panel).toContainText('Left out.');
    expect(model.requests.at(-1)?.text).toMatch(/print it\s+.*after: "c0"/);
    expect(await sidecell.cells()).toHaveLength(60);
  });

  await test.step('a far proposal is found by id, and never overwrites typing', async () => {
    await editor('unused').click();
    const ended = turn(edit('c50', 'far_50 = 1'));
    await expect(bar).toBeVisible();
    await expect(editor('unused').getByRole('textbox')).toBeFocused();
    await (
      await sidecell.notebook()
    ).evaluate(({ model }) =>
      model!.sharedModel.insertCells(2, [
        { cell_type: 'code' },
        { cell_type: 'code' }
      ])
    );
    await button(bar, 'Show').click();
    await expect(proposal).toBeInViewport();
    await expect(proposal).toBeFocused();
    await editor('far_50').getByRole('textbox').fill('far_50 = 25');
    await expect(proposal).toContainText('You have changed this cell');
    await expect(button(sidecell.panel, 'Approve')).toBeHidden();
    await button(sidecell.panel, 'Propose again').click();
    await ended;
    expect(await source('c50')).toBe('far_50 = 25');
    expect(results(model, 1)[0]).toMatch(/Propose that again/);
  });

  await test.step('several changes are judged by cell and all at once', async () => {
    model.script(
      together(
        edit('c50', '# Why\nfar_50 = 25'),
        call('delete_cells', { cell_ids: ['c51'] }),
        call('insert_cell', {
          source: '## Notes',
          cell_type: 'markdown',
          after: 'c52'
        }),
        edit('c2', 'far_2 = 2')
      ),
      DONE
    );
    const ended = sidecell.command('sidecell:document-cell');
    await expect(bar).toContainText('4 proposed changes');
    await expect(editor('far_51').locator('.cm-line')).toHaveCSS(
      'text-decoration-line',
      'line-through'
    );
    await button(card('Proposed Markdown cell'), 'Reject').click();
    const write = async (text: string) =>
      (await sidecell.notebook()).evaluate(
        ({ model }, text) =>
          model!.sharedModel.cells
            .find(({ id }) => id === 'c50')!
            .setSource(text),
        text
      );
    await write('far_50 = 26');
    await expect(button(bar, 'Approve all')).toBeDisabled();
    await write('far_50 = 25');
    await button(bar, 'Approve all').click();
    await ended;
    expect(await Promise.all(['c50', 'c51', 'c2'].map(source))).toEqual([
      '# Why\nfar_50 = 25',
      undefined,
      'far_2 = 2'
    ]);
    expect(await sidecell.sources()).not.toContain('## Notes');
  });

  await test.step('an auto-approved turn is reviewed with Keep and Revert', async () => {
    await sidecell.set({ autoApprove: EVERYTHING });
    await turn(
      together(
        edit('c3', 'far_3 = 3'),
        call('delete_cells', { cell_ids: ['c40'] })
      )
    );
    await button(panel, 'Go through the cells').click();
    await expect(card('Edited cell')).toBeFocused();
    await chord('y');
    await expect(card('Deleted cell')).toBeInViewport();
    await button(card('Deleted cell'), 'Revert').click();
    await expect(card('Review changes')).toBeHidden();
    await expect.poll(() => source('c40')).toBe('far_40 = 0');
    expect(await source('c3')).toBe('far_3 = 3');
  });
});
