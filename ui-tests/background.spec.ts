import { execFileSync } from 'node:child_process';
import { EVERYTHING, expect, test } from './fixtures';
import { Chat, gate } from './harness/chat';
import { saved, validateSaved } from './harness/nbformat';
import { call, DONE, results } from './harness/script';
import { JupyterServer, PYTHON } from './harness/server';
import { anotherPage, editByHand, TRAIN, Training } from './harness/training';

test.use({ settings: { autoApprove: EVERYTHING } });

const run = (code: string) => call('execute_cell', { code });

/** The ids of the processes below a server's whose command line has a text. */
function descendants(server: JupyterServer, text: string): number[] {
  const script =
    'import psutil, sys; print(*(p.pid for p in psutil.Process(int(sys.argv[1])).children(True) if sys.argv[2] in p.cmdline()))';
  const found = execFileSync(PYTHON, ['-c', script, String(server.pid), text]);
  return found.toString().split(/\s/).filter(Boolean).map(Number);
}

const runners = (server: JupyterServer) => descendants(server, 'background');

test('a turn goes on without its page, from the middle of a cell', async ({
  model,
  page,
  server,
  sidecell
}) => {
  const training = new Training(server);
  await sidecell.openNotebook(['a = 1']);
  const chat = await Chat.open(sidecell);
  await expect(sidecell.command('sidecell:background')).rejects.toThrow(
    'not at work in notebook.ipynb'
  );
  model.script(run(TRAIN), run('score * 100'), DONE);
  await chat.say('Train');
  await training.underWay();
  await chat.button('Continue in the background').click();
  await expect(chat.panel).toContainText('You can close this page', {
    timeout: 60_000
  });
  await editByHand(sidecell, 0, 'a = 2');
  await expect.poll(() => training.onDisk()).toContain('a = 2');
  await page.close();

  await training.finish();
  await expect.poll(() => runners(server), { timeout: 60_000 }).toEqual([]);
  expect(results(model, 2)).toEqual([
    expect.stringMatching(/ran.\nepoch 1\nepoch 2\n0.93[^]*a = 2/),
    expect.stringContaining('93.0')
  ]);
  expect(saved(server).cells).toMatchObject([
    { source: 'a = 2' },
    {
      execution_count: 1,
      outputs: [
        { text: 'epoch 1\nepoch 2\n' },
        { data: { 'text/plain': '0.93' } }
      ]
    },
    { execution_count: 2, outputs: [{ data: { 'text/plain': '93.0' } }] }
  ]);
  validateSaved(server, 'notebook.ipynb');
  expect(training.starts).toBe(1);
});

test(
  'a background turn is watched, taken back, stopped, and waits where it would ask',
  { tag: '@slow' },
  async ({ model, page, server, sidecell }) => {
    const training = new Training(server);
    await sidecell.set({ autoApprove: ['read', 'edit', 'execute'] });
    await sidecell.openNotebook(['a = 1']);
    const chat = await Chat.open(sidecell);
    const output = page.locator('.jp-OutputArea').last();
    const until = (file: string) =>
      run(
        TRAIN.replace('"go"', `"${file}"`).replace('epoch 1', `before ${file}`)
      );
    model.script(
      run(TRAIN),
      until('second'),
      call('fetch_url', { url: `${server.url}/api` })
    );
    await chat.say('Train');
    await training.underWay();
    await sidecell.command('sidecell:background');
    await training.finish();
    await expect(output).toContainText('before second');

    await test.step('it is taken back in a cell that the runner started', async () => {
      await chat.button('Take back').click();
      await expect.poll(() => runners(server)).toEqual([]);
      await sidecell.command('sidecell:background');
      server.write('second', '');
    });

    await test.step('the question comes to the page', async () => {
      await expect(chat.button('Approve')).toBeVisible();
      expect(runners(server)).toEqual([]);
      await expect(output).toContainText(
        /^\s*before second\s+epoch 2[^]*0.93\s*$/
      );
      model.script(until('never'));
      await chat.button('Reject…').click();
      await chat.button('Reject').click();
      await expect(output).toContainText('before never');
    });

    await sidecell.command('sidecell:background');
    await chat.button('Stop').click();
    await chat.endsWith('Stopped.');
    await expect(output).toContainText('KeyboardInterrupt');
    await sidecell.save();
    await expect(page.getByRole('dialog')).toHaveCount(0);
    validateSaved(server, 'notebook.ipynb');
    expect(training.starts).toBe(3);
  }
);

test(
  'a runner that is killed in a request or in a cell runs nothing twice',
  { tag: '@slow' },
  async ({ model, page, server, sidecell }) => {
    const training = new Training(server);
    await sidecell.openNotebook(['a = 1']);
    const chat = await Chat.open(sidecell);
    const silent = { text: 'Well', hold: gate() };
    const kill = () =>
      runners(server).forEach(id => process.kill(id, 'SIGKILL'));
    const handOver = async (requests: number) => {
      await expect.poll(() => model.requests.length).toBe(requests);
      await sidecell.command('sidecell:background');
    };
    model.script(silent, silent, silent, run(TRAIN), DONE);
    await chat.say('Train');
    await handOver(1);
    await expect.poll(() => model.requests.length).toBe(2);
    kill();
    await chat.endsWith('its background run was cut off');

    await chat.button('Continue').click();
    await handOver(3);
    await training.underWay();
    kill();
    await expect(chat.button('Continue in the background')).toBeVisible();
    await training.finish();
    await chat.button('Continue').click();
    await chat.endsWith('Done.');
    expect(results(model, 1)[0]).toMatch(/ran.\nepoch 1\nepoch 2\n0.93/);
    await expect(page.locator('.jp-OutputArea').last()).toContainText('0.93');
    await sidecell.autosaved();
    validateSaved(server, 'notebook.ipynb');
    expect(training.starts).toBe(1);
  }
);

test.describe(() => {
  test.use({ setup: { env: { SERVER_TO_KILL: '1' } } });

  test(
    'a server that is killed leaves the output so far, and no runner',
    { tag: '@slow' },
    async ({ model, page, server, sidecell }) => {
      const training = new Training(server);
      await sidecell.openNotebook(['a = 1']);
      model.script(run(TRAIN), DONE);
      const turn = sidecell.ask('Train');
      await training.underWay();
      await sidecell.command('sidecell:background');
      await turn;
      await page.close();
      await expect
        .poll(() => training.isStored, { timeout: 60_000 })
        .toBe(true);
      const [runner] = runners(server);
      await server.crashAndRestart();
      await expect.poll(() => isAlive(runner)).toBe(false);

      const back = await anotherPage(page, server);
      const chat = await Chat.open(back.sidecell);
      await expect(back.page.locator('.jp-OutputArea').last()).toContainText(
        'epoch 1'
      );
      await chat.button('Continue').click();
      await chat.endsWith('Done.');
      expect(results(model, 1)[0]).toMatch(/did not finish.*lost.\nepoch 1/);
      validateSaved(server, 'notebook.ipynb');
      expect(training.starts).toBe(1);
    }
  );
});

function isAlive(id: number): boolean {
  try {
    return process.kill(id, 0);
  } catch {
    return false;
  }
}
