import { Page } from '@playwright/test';
import { Chat } from '../harness/chat';
import { notebookOf } from '../harness/notebook';
import { call, DONE, results } from '../harness/script';
import { Sidecell } from '../harness/sidecell';
import { MockModel } from '../mock';
import { expect, NOTEBOOK, test, UNATTENDED, visit } from './fixtures';
import { Site, startGateway, startHub } from './hosts';
import { connect, signIn } from './hub';

/** Hands a running cell over, leaves the page, and only then lets the cell end. */
async function walkAway(
  page: Page,
  site: Site,
  sidecell: Sidecell,
  model: MockModel,
  leave: string
): Promise<void> {
  const code = `import os, time
print("epoch", 1, flush=True)
while not os.path.exists("${site.root}/go"):
    time.sleep(0.05)
score = 0.93`;
  model.script(
    call('execute_cell', { code }),
    call('execute_cell', { code: 'score * 100' }),
    DONE
  );
  const turn = sidecell.ask('Train');
  await expect(page.locator('.jp-OutputArea').last()).toContainText('epoch 1');
  await sidecell.command('sidecell:background');
  await turn;
  await page.goto(leave);
  site.write('go', '');
  await expect.poll(() => model.requests.length).toBe(3);
  expect(results(model, 2)).toEqual([
    expect.stringContaining('ran.\nepoch 1'),
    expect.stringContaining('93.0')
  ]);
  await expect.poll(() => site.read(NOTEBOOK)).toMatch(/epoch 1[^]*93\.0/);
}

test('a turn goes on under a hub after its user has logged out', async ({
  machine,
  model,
  page
}) => {
  const hub = await startHub(machine);
  const site = new Site(machine.folder('hub/ada'), `${hub}/user/ada`);
  site.configure('jupyterlab-sidecell/plugin', UNATTENDED);
  site.write(NOTEBOOK, notebookOf(['']));
  await signIn(page, hub, 'ada');
  const sidecell = await visit(page, site);
  await connect(await Chat.open(sidecell), model.url, 'canary-123456');
  await walkAway(page, site, sidecell, model, `${hub}/hub/logout`);
});

test('a turn goes on with a kernel on a gateway', async ({
  jupyter,
  machine,
  model,
  page
}) => {
  const gateway = await startGateway(machine);
  const site = await jupyter('newest', { args: [`--gateway-url=${gateway}`] });
  site.configure('jupyterlab-sidecell/plugin', UNATTENDED);
  site.write(NOTEBOOK, notebookOf(['']));
  await walkAway(page, site, await visit(page, site), model, 'about:blank');
});
