import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { EVERYTHING, expect, test } from './fixtures';
import { Chat } from './harness/chat';
import { probingCalls } from './harness/probes';
import { call, DONE, results } from './harness/script';

test.use({ settings: { autoApprove: EVERYTHING } });

const PRIVATE = { tags: ['sidecell-private'] };
/** In private code, in private data and what is computed from it, and in files that must be asked about. */
const CANARY = /.{0,200}(canary|\b4711\b|\b9422\b).{0,40}/;
const CELLS = [
  'import pandas as pd\nrate = 2024.5',
  {
    source:
      'pay = pd.read_csv("pay.csv").assign(note="canary in code")\nword = "canary word"\npay',
    metadata: PRIVATE
  },
  'alias = pay\nalias',
  'double = alias.amount.max() * 2\nprint(double)',
  'rate',
  'int(word)'
];
const FILES = {
  'pay.csv': 'name,amount\ncanary row,4711\ncanary too,4711\n',
  '.settings.ini': 'owner = canary in a dot-file'
};
const PATHS = [
  ...['notebook.ipynb', 'copy.ipynb', 'copy.json', 'pay.csv', '.settings.ini'],
  '.ipynb_checkpoints/notebook-checkpoint.ipynb'
];

/** What to try for each argument that a tool may have. */
const PROBES = {
  path: [...PATHS, 'alias'],
  notebook: ['copy.ipynb'],
  cell_id: ['c1', 'c2'],
  cell_ids: [['c1'], ['c2']],
  code: ['print(alias, double, word)', 'In[2], Out[2]', 'globals()'],
  command: ['grep -h assign notebook.ipynb'],
  pattern: ['[a-z]'],
  data: ['pay', 'alias'],
  names: [['pay', 'alias', 'double', 'word']],
  scope: ['verify'],
  steps: [[{ sort: ['amount'] }]],
  columns: [['amount']],
  after: ['c0'],
  find: ['no such text'],
  // None of these can name anything private.
  ...Object.fromEntries(
    [
      'content',
      'replace',
      'source',
      'url',
      'result',
      'todos',
      'mode',
      'message',
      'question'
    ].map(name => [name, ['rate']])
  )
};

/** Runs a command to its end, as a user who stops the task whenever it asks something. */
function refusing(page: Page, id: string, args: object): Promise<void> {
  return page.evaluate(
    async ([id, args]) => {
      const { commands } = window.jupyterapp;
      const ended = commands.execute(id, { ...args }).then(
        () => true,
        () => true
      );
      const frame = () => new Promise(requestAnimationFrame).then(() => false);
      while (!(await Promise.race([ended, frame()]))) {
        if (document.querySelector('.jp-sidecell-question')) {
          await commands.execute('sidecell:stop');
        }
      }
    },
    [id, args] as const
  );
}

test('no canary leaves by any tool, mention, cell action or completion @slow', async ({
  model,
  page,
  server,
  sidecell
}) => {
  // It takes more than a hundred turns.
  test.slow();
  const completer = '@jupyterlab/completer-extension:inline-completer';
  await page.evaluate(async id => {
    const registry = await window.galata.getPlugin(
      '@jupyterlab/apputils-extension:settings'
    );
    await registry!.set(id, 'providers', {
      'jupyterlab-sidecell': {
        enabled: true,
        timeout: 60_000,
        debouncerDelay: 0,
        autoFillInMiddle: false
      }
    });
  }, completer);
  Object.entries(FILES).forEach(([path, text]) => server.write(path, text));
  await sidecell.openNotebook(CELLS);
  await sidecell.runAll();
  await sidecell.save();
  const saved = server.read('notebook.ipynb');
  expect(saved).toMatch(/canary row[^]*9422[^]*canary word/);
  const untagged = saved.replace('sidecell-private', 'other');
  server.write('.ipynb_checkpoints/notebook-checkpoint.ipynb', untagged);
  server.write('copy.ipynb', saved);
  server.write('copy.json', saved);
  const chat = await Chat.open(sidecell);

  // The model makes one call whenever one is wanted.
  let wanted: ReturnType<typeof call> | undefined;
  const reply = () => {
    const next = wanted ?? DONE;
    wanted = undefined;
    model.script(reply);
    return next;
  };
  model.script(reply);
  const expectNoCanary = (what: string) => {
    const bodies = model.requests.splice(0).map(it => JSON.stringify(it.sent));
    expect(bodies.join(), what).toContain('2024.5');
    expect(bodies.join('\n').match(CANARY)?.[0], what).toBeUndefined();
  };

  await test.step('mentions', async () => {
    const options = chat.panel.getByRole('listbox').getByRole('option');
    const box = chat.panel.getByLabel('Message', { exact: true });
    const type = async (query: string) => {
      await box.fill('');
      await page.keyboard.insertText(`@${query}`);
      await expect(options.filter({ hasText: query }).first()).toBeVisible();
    };
    // The menu draws on every source. To mention pay.csv would be to agree to it.
    for (const query of [
      'Cell',
      'alias',
      'double',
      'word',
      'copy',
      'notebook'
    ]) {
      await type(query);
      for (const label of await options.allTextContents()) {
        await type(query);
        await options.filter({ hasText: label }).first().click();
      }
    }
    await box.fill('Look.');
    await box.press('Enter');
    await chat.endsWith('Done.');
    expect(model.requests[0].last).toContain('copy.ipynb');
    expectNoCanary('mentions');
  });

  await test.step('cell actions', async () => {
    const actions = await page.evaluate(async () => {
      const { commands } = window.jupyterapp;
      const ids = commands
        .listCommands()
        .filter(id => id.startsWith('sidecell:'));
      const described = await Promise.all(
        ids.map(id => commands.describedBy(id))
      );
      return ids.filter(
        (id, at) =>
          id.endsWith('-notebook') ||
          JSON.stringify(described[at]).includes('cellId')
      );
    });
    expect(actions).toContain('sidecell:fix-error');
    for (const id of actions) {
      for (const cellId of id.endsWith('-notebook')
        ? ['']
        : ['c1', 'c2', 'c5']) {
        await refusing(page, id, { cellId, prompt: 'Go on.' });
      }
    }
    expectNoCanary('cell actions');
  });

  await test.step('inline completion', async () => {
    await page.notebook.enterCellEditingMode(4);
    await page.keyboard.insertText(' + alias.');
    await expect.poll(() => model.requests.at(-1)?.last).toContain('<caret');
    await page.keyboard.press('ControlOrMeta+z');
    expectNoCanary('completion');
  });

  await test.step('tools', async () => {
    const tried = new Set<string>();
    // Tools that only read come first, while all the cells are still there.
    for (const mode of ['explain', 'analysis', 'code']) {
      const ask = () =>
        refusing(page, 'sidecell:ask', {
          prompt: 'Go on.',
          mode,
          path: 'notebook.ipynb'
        });
      await ask();
      const offered = model.requests
        .findLast(it => it.tools.length)!
        .body.tools!.map(it => it.function);
      for (const tool of offered.filter(({ name }) => !tried.has(name))) {
        tried.add(tool.name);
        await sidecell.command('sidecell:new-task');
        // Each new notebook would start a kernel.
        const own = tool.name === 'create_notebook' && { path: ['copy.ipynb'] };
        for (const args of probingCalls(tool, { ...PROBES, ...own }, [
          'pay',
          'c1',
          ...PATHS
        ])) {
          wanted = call(tool.name, args);
          await ask();
        }
        expectNoCanary(tool.name);
      }
    }
    expect([...tried]).toEqual(
      expect.arrayContaining(['profile_data', 'execute_command'])
    );
  });
});

test('derived cells are marked and can be shared, and stay private after a reload', async ({
  model,
  page,
  sidecell
}) => {
  await sidecell.openNotebook([
    'import sqlite3\nimport pandas as pd',
    { source: 'con = sqlite3.connect(":memory:")', metadata: PRIVATE },
    'pd.read_sql("select 6 * 7 as answer", con)',
    { source: 'pay = pd.Series([4711, 4712])', metadata: PRIVATE },
    'alias = pay\nalias',
    'size = len(pay) * 1000\nsize'
  ]);
  await sidecell.runAll();
  const cells = page.locator('.jp-Notebook .jp-Cell');
  const derived = cells.filter({
    has: page.getByRole('img', { name: /^Computed from private data/ })
  });
  await expect(derived).toContainText(['alias = pay', 'size = len']);
  await expect(derived).toHaveCount(2);
  await cells.last().locator('.cm-content').click({ button: 'right' });
  await page
    .getByRole('menuitem', { name: 'Share Results with Sidecell' })
    .click();
  await expect(derived).toHaveCount(1);

  await cells.nth(3).locator('.jp-InputPrompt').click();
  await sidecell.command('notebook:delete-cell');
  const panel = await sidecell.notebook();
  await expect
    .poll(() => panel.evaluate(it => it.model?.getMetadata('sidecell_private')))
    .toMatchObject({ outputs: ['c4'] });
  await sidecell.save();
  await sidecell.reload();
  await sidecell.open();
  await expect(derived).toHaveCount(1);
  model.script(
    call('inspect_variables', { names: ['pay', 'alias', 'size'] }),
    call('execute_cell', { code: 'print(alias)', scratch: true }),
    call('execute_cell', {
      code: 'pd.read_sql("select 43", con).iloc[0, 0] + 1'
    }),
    DONE
  );
  await sidecell.ask('Look around.');
  const sent = model.requests.at(-1)?.text;
  expect(sent).toMatch(/answer\n0 +42[^]*size: int 2000/);
  expect(results(model, 1)[0]).toContain('44');
  expect(sent).not.toMatch(/\b471[12]\b/);
});

test('secrets are masked by value and survive an edit, and a dot-file is asked about', async ({
  model,
  server,
  sidecell
}) => {
  server.write(
    join(server.userFolder, '.netrc'),
    'machine db.test password canary-netrc'
  );
  server.write('.notes', 'hello');
  await sidecell.openNotebook(['login = "canary-netrc"\nn = 1']);
  const chat = await Chat.open(sidecell);
  const code =
    'import os\nos.environ["SHOP_KEY"] = "cana" + "ry-env"\nprint(os.environ["SHOP_KEY"])\n!cat ~/.netrc';
  model.script(
    ({ text }) =>
      call('edit_cell', {
        cell_id: 'c0',
        replace: `${/login = .*/.exec(text)![0]}\nn = 2`
      }),
    call('execute_cell', { code }),
    call('read_file', { path: '.notes' }),
    DONE
  );
  await chat.say('Go on.');
  await expect(chat.card('Read .notes')).toContainText(
    'is hidden, or is not part'
  );
  await chat.decide('Read .notes');
  await chat.endsWith('Done.');
  const [, printed, read] = results(model, 3);
  expect(printed).toMatch(/\[secret \w+\]\nmachine db.test password \[secret/);
  expect(read).toContain('hello');
  expect(model.requests.map(it => it.text).join()).not.toContain('canary');
  expect((await sidecell.sources())[0]).toBe('login = "canary-netrc"\nn = 2');
});
