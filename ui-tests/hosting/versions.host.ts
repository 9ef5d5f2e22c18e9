import { Chat } from '../harness/chat';
import { after, call, DONE } from '../harness/script';
import { editByHand } from '../harness/training';
import { expect, NOTEBOOK, test, visit } from './fixtures';
import { takeJourney } from './journey';

for (const environment of ['oldest', 'newest']) {
  test(`the main journey works on the ${environment} JupyterLab and Python`, async ({
    browser,
    jupyter,
    model,
    page
  }) => {
    const site = await jupyter(environment);
    const mine = await takeJourney(page, site, model);

    // This rests on a private method of JupyterLab's, in `SharedFile`.
    await test.step("two tabs take in each other's saves during a turn, and neither gets a dialog", async () => {
      await mine.save();
      const second = await browser.newPage();
      const theirs = await visit(second, site);
      const editBeside = async () => {
        const chat = await Chat.open(theirs);
        await expect(chat.panel).toContainText('another browser tab');
        await editByHand(theirs, 0, 'by_hand = 1');
        await expect.poll(() => mine.sources()).toContain('by_hand = 1');
      };
      model.script(
        after(editBeside, call('execute_cell', { code: 'by_agent = 2' })),
        DONE
      );
      await mine.ask('add a cell');
      await expect.poll(() => theirs.sources()).toContain('by_agent = 2');
      await theirs.save();
      expect(site.read(NOTEBOOK)).toMatch(/by_hand[^]*by_agent/);
      await expect(page.getByRole('dialog')).toHaveCount(0);
      await expect(second.getByRole('dialog')).toHaveCount(0);
      await second.close();
    });
  });
}
