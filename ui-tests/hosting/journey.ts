import { resolve } from 'node:path';
import { Page } from '@playwright/test';
import { Chat, gate } from '../harness/chat';
import { notebookOf } from '../harness/notebook';
import { call, results } from '../harness/script';
import { Sidecell } from '../harness/sidecell';
import { allowUnconfined } from '../harness/verify';
import { MockModel } from '../mock';
import { expect, NOTEBOOK, test, visit } from './fixtures';
import { Site } from './hosts';

export const SALES = 'month,revenue\nJan,10\nJan,5\nFeb,30\n';

const MCP_SERVER = resolve(
  __dirname,
  '../../node_modules/.bin/mcp-server-everything'
);
const LOAD = "import pandas as pd\nsales = pd.read_csv('sales.csv')";
const PLOT = "sales.groupby('month')['revenue'].sum().plot.bar();";

/** The main journey, as every host must allow it. `sales.csv` goes beside the notebook. */
export async function takeJourney(
  page: Page,
  site: Site,
  model: MockModel
): Promise<Sidecell> {
  site.write('sales.csv', SALES);
  site.write('AGENTS.md', 'Prefer short names.');
  site.write(NOTEBOOK, notebookOf(['']));
  const strays = straysOf(page, site);
  const sidecell = await visit(page, site);
  const chat = await Chat.open(sidecell);

  await test.step('a reply shows before it has ended', async () => {
    const rest = gate();
    model.script(
      {
        text: 'I will load the file.',
        ...call('execute_cell', { code: LOAD }),
        hold: rest
      },
      call('execute_cell', { code: PLOT }),
      { text: 'February has the **highest** revenue.' }
    );
    await chat.say('load sales.csv and plot revenue by month');
    await expect(chat.transcript).toContainText('import pandas as pd');
    await expect(chat.button('Approve')).toBeHidden();
    rest.open();
    expect(model.requests.at(-1)?.text).toContain('Prefer short names.');
  });

  await test.step('approved cells are added, run and saved', async () => {
    await chat.decide('read_csv');
    await chat.decide('groupby', 'Allow for this task');
    await chat.endsWith('February has the highest revenue.');
    expect(await sidecell.sources()).toEqual([LOAD, PLOT]);
    await expect(page.locator('.jp-OutputArea img')).toBeVisible();
    expect(model.requests.at(-1)?.images).toHaveLength(1);
    await expect.poll(() => site.read(NOTEBOOK)).toContain('image/png');
  });

  await test.step('the task goes on after a reload', async () => {
    await visit(page, site);
    await Chat.open(sidecell);
    const thumbnail = chat.transcript.getByRole('img', { name: /Image from/ });
    await expect(thumbnail).not.toHaveJSProperty('naturalWidth', 0);
    // A step that follows another is begun by its request's metadata, which the host has to pass on.
    model.script(
      call('execute_cell', { code: 'rows = len(sales)' }),
      call('execute_cell', { code: 'sales.drop(0, inplace=True)' }),
      { text: 'The first row is gone.' }
    );
    await chat.say('drop the first row');
    await chat.endsWith('The first row is gone.');
    expect(model.requests.at(-1)?.text).toContain('plot revenue by month');
    await expect(chat.transcript).toContainText('3 → 2 rows');
  });

  await test.step('undo reaches the kernel', async () => {
    expect(await sidecell.command('sidecell:undo')).toMatchObject({
      status: 'done'
    });
    expect(await sidecell.sources()).toEqual([LOAD, PLOT]);
    model.script(call('inspect_variables', { names: ['sales'] }), {
      text: 'It is back.'
    });
    await sidecell.ask('and now?');
    expect(results(model, 1)[0]).toContain('3 rows × 2 columns');
  });

  await test.step('the notebook verifies in a clean kernel', async () => {
    await allowUnconfined(page);
    expect(await sidecell.command('sidecell:verify')).toMatchObject({
      ok: true
    });
  });

  expect(strays, 'requests that failed or lost the prefix').toEqual([]);
  return sidecell;
}

/** Calls a tool of the protocol's reference server, which the user's own folder configures. */
export async function callMcp(
  chat: Chat,
  site: Site,
  model: MockModel
): Promise<void> {
  const everything = { command: process.execPath, args: [MCP_SERVER] };
  site.write('.jupyter/mcp.json', { mcpServers: { everything } });
  model.script(call('mcp_everything_echo', { message: 'Zürich' }), {
    text: 'It has answered.'
  });
  await chat.say('call the server');
  await chat.decide('Call echo on everything');
  await chat.endsWith('It has answered.');
  expect(results(model, 1)[0]).toContain('Echo: Zürich');
}

function straysOf(page: Page, site: Site): string[] {
  const strays: string[] = [];
  page.on('response', response => {
    const url = response.url();
    const right = response.ok() && url.startsWith(`${site.url}/sidecell/`);
    if (url.includes('/sidecell/') && !right) {
      strays.push(`${response.status()} ${url}`);
    }
  });
  return strays;
}
