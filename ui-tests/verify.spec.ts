import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Locator, Page } from '@playwright/test';
import { EVERYTHING, expect, NO_PROFILE, test } from './fixtures';
import { Chat } from './harness/chat';
import { call, DONE, results } from './harness/script';
import { JupyterServer, PYTHON } from './harness/server';
import { Sidecell } from './harness/sidecell';

const CORPUS = process.env.SIDECELL_CORPUS;
const DICE = 'dice_baseball.ipynb';
const FOREVER = 'import threading; threading.Event().wait()';

interface Verdict {
  ok: boolean;
  cells: { id: string; status: string }[];
}

function verify(sidecell: Sidecell, path?: string): Promise<Verdict> {
  return sidecell.command<Verdict>('sidecell:verify', { path });
}

function statuses({ cells }: Verdict): string[] {
  return cells.map(({ status }) => status);
}

function toolbarButton(page: Page): Locator {
  return page.locator('.jp-sidecell-verify-item:visible jp-button');
}

async function kernelCount(server: JupyterServer): Promise<number> {
  return (await (await server.fetch('api/kernels')).json()).length;
}

/** The index was made with Python 3.12. In older ones, these cells of `DICE` pass the recursion limit. */
function tooDeep(): number[] {
  const code = 'import sys; print(sys.version_info < (3, 12))';
  return execFileSync(PYTHON, ['-c', code]).includes('True') ? [40, 42] : [];
}

test.describe('without a model', () => {
  test.use({ setup: NO_PROFILE });

  test("a clean run finds what works only in the user's kernel, and touches nothing", async ({
    page,
    server,
    sidecell
  }) => {
    const path = 'work/sales.ipynb';
    const plot =
      'plt.figure(figsize=(3, 2))\nplt.bar(["north", "south"], totals);';
    server.write('work/north.txt', '120');
    await sidecell.openNotebook(
      [
        { cell_type: 'markdown', source: '# Sales' },
        'import matplotlib.pyplot as plt\ntotals = [int(open("north.txt").read()), 80]',
        'rate = 0.2\ntotals[1] += 60',
        'print("Regions:", len(totals))\nprint("Total:", sum(totals))',
        plot,
        'tax = sum(totals) * rate',
        '%time print(object())\nplt.plot([1, 2]);',
        '%config InlineBackend.figure_format = "svg"\nplt.plot([2, 1]);',
        {
          source: 'raise KeyError(1)',
          metadata: { tags: ['raises-exception'] }
        }
      ],
      { path }
    );
    await sidecell.runAll();
    const button = toolbarButton(page);
    const notebook = await sidecell.notebook(path);

    await button.click();
    await expect(button).toHaveText('Verified');
    await notebook.evaluate(it => it.model!.sharedModel.deleteCell(2));
    await expect(button).toHaveText('Verify');

    await sidecell.save(path);
    const before = await sidecell.cells(path);
    const verdict = await verify(sidecell);
    expect(await kernelCount(server)).toBe(1);
    expect(verdict).toEqual({
      ok: false,
      cells: Object.entries({
        c1: 'same',
        c3: 'different',
        c4: 'different',
        c5: 'error',
        c6: 'same',
        c7: 'same',
        c8: 'same'
      }).map(([id, status]) => ({ id, status }))
    });
    expect(await sidecell.cells(path)).toEqual(before);
    expect(await notebook.evaluate(it => it.context.model.dirty)).toBe(false);
    await expect(sidecell.panel).toBeHidden();

    await expect(button).toHaveText('1 failed, 2 differ');
    await button.click();
    const row = (name: string) =>
      page.getByRole('listitem', { name, exact: true });
    await expect(row('Cell 3').locator('del')).toHaveText('Total: 260');
    await expect(row('Cell 3').locator('ins')).toHaveText('Total: 200');
    await expect(row('Cell 4').getByRole('img')).toHaveCount(2);
    await expect(row('Cell 5')).toContainText("name 'rate' is not defined");
    await row('Cell 5').getByRole('button', { name: 'Cell 5' }).click();
    await expect
      .poll(() => notebook.evaluate(it => it.content.activeCell?.model.id))
      .toBe('c5');
  });

  test('it asks before outside effects, and its kernel ends however the run does', async ({
    page,
    server,
    sidecell
  }) => {
    const open = (path: string, cells: string[]) =>
      sidecell.openNotebook(cells, { path, kernel: false });
    const button = toolbarButton(page);
    const dialog = page.getByRole('dialog');

    await open('crash.ipynb', [
      'open("a.txt", "w").write("a")',
      'input()',
      'import os; os._exit(1)',
      '1'
    ]);
    const declined = verify(sidecell);
    await expect(dialog).toContainText('Cell 1 seems to write files.');
    await dialog.getByRole('button', { name: 'Cancel' }).click();
    expect(statuses(await declined)).toEqual(Array(4).fill('not-run'));
    expect(() => server.read('a.txt')).toThrow();
    const crashed = verify(sidecell);
    await dialog.getByRole('button', { name: 'Verify' }).click();
    expect(statuses(await crashed)).toEqual([
      'same',
      'error',
      'error',
      'not-run'
    ]);
    expect(await kernelCount(server)).toBe(0);

    await open('slow.ipynb', ['1', FOREVER, '2']);
    const stopped = verify(sidecell);
    await expect(button).toHaveText('Verifying 1/3');
    await button.click();
    expect(statuses(await stopped)).toEqual(['same', 'not-run', 'not-run']);
    expect(await kernelCount(server)).toBe(0);

    const closed = verify(sidecell);
    await expect(button).toHaveText('Verifying 1/3');
    await (await sidecell.notebook('slow.ipynb')).evaluate(it => it.dispose());
    expect((await closed).ok).toBe(false);
    expect(await kernelCount(server)).toBe(0);
    await expect(verify(sidecell, 'absent.ipynb')).rejects.toThrow(
      'There is no notebook at absent.ipynb'
    );

    await sidecell.open('slow.ipynb', { kernel: false });
    await button.click();
    await expect(button).toHaveText('Verifying 1/3');
    expect(await kernelCount(server)).toBe(1);
    await page.close();
    await expect.poll(() => kernelCount(server)).toBe(0);
  });

  test("other people's notebooks fail where their index says, and nowhere else", async ({
    server,
    sidecell
  }) => {
    test.skip(!CORPUS, 'SIDECELL_CORPUS does not name a folder of test data.');
    test.slow();
    const read = (name: string) =>
      readFileSync(join(CORPUS ?? '', 'notebooks', name), 'utf8');
    const index: {
      file: string;
      offline_run: { status: string; errors: { cell: number }[] };
    }[] = JSON.parse(read('index.json')).notebooks;
    const chosen = index.filter(
      ({ file, offline_run }) => offline_run.status === 'clean' || file === DICE
    );
    expect(chosen.length).toBeGreaterThan(1);
    for (const { file, offline_run } of chosen) {
      server.write(file, read(file));
      await sidecell.open(file, { kernel: false });
      const ids = (await sidecell.cells(file)).map(({ id }) => id);
      const { cells } = await verify(sidecell, file);
      const failed = cells
        .filter(({ status }) => ['error', 'not-run'].includes(status))
        .map(({ id }) => ids.indexOf(id));
      expect
        .soft(failed, file)
        .toEqual([
          ...offline_run.errors.map(({ cell }) => cell),
          ...(file === DICE ? tooDeep() : [])
        ]);
      await (await sidecell.notebook(file)).evaluate(it => it.dispose());
    }
  });
});

test.describe('with a model', () => {
  test.use({ settings: { autoApprove: EVERYTHING } });

  test('it is offered after a turn, a failure can be fixed, and a setting makes it automatic', async ({
    model,
    page,
    sidecell
  }) => {
    await sidecell.openNotebook(['x = 1']);
    const chat = await Chat.open(sidecell);
    const button = toolbarButton(page);
    model.script(call('insert_cell', { source: 'y = hidden + 1' }), DONE);
    await sidecell.ask('Add a cell');
    await chat.button('Verify').click();
    await expect(chat.button('Verify')).toBeHidden();
    await expect(button).toHaveText('1 failed');

    await sidecell.set({ verifyAfterTurn: 'automatic' });
    await button.click();
    model.script(call('edit_cell', { cell_id: 'c0', replace: 'hidden = 1' }), {
      text: 'Fixed.'
    });
    await page.getByRole('button', { name: 'Fix this' }).click();
    await chat.endsWith('Fixed.');
    expect(model.requests.at(-1)?.text).toContain(
      "NameError: name 'hidden' is not defined"
    );
    await expect(
      page.getByRole('heading', { name: 'Verified', exact: true })
    ).toBeVisible();

    model.script(call('insert_cell', { source: '!echo hi' }), DONE);
    await sidecell.ask('Add a command');
    await expect(chat.button('Verify')).toBeVisible();

    model.script(call('run_notebook', { scope: 'verify' }), DONE);
    const turn = sidecell.ask('Verify');
    await expect(chat.card('in a clean kernel')).toContainText(
      'Cell 3 seems to run a shell.'
    );
    await chat.decide('in a clean kernel');
    await turn;
    expect(results(model, 1)[0]).toContain(
      'Verified in a clean kernel. Code cells: 3 same.'
    );
    await expect(chat.button('Verify')).toBeHidden();
  });
});
