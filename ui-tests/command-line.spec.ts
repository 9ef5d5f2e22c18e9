import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures';
import { Chat } from './harness/chat';
import { Command, runCommand } from './harness/command';
import { saved, savedSources, validateSaved } from './harness/nbformat';
import { notebookOf } from './harness/notebook';
import { after, call, DONE, results } from './harness/script';

const NOTEBOOK = 'notebook.ipynb';
const APPROVED = ['--approve', 'edit,execute'];
const SLOW = { tag: '@slow' };
const execute = (code: string) => call('execute_cell', { code });
const printed = (source: string, text: string) => ({
  source,
  execution_count: 1,
  outputs: [{ output_type: 'stream', name: 'stdout', text }]
});

/** Notes the ids of the kernel and its server, and then waits. */
const HOLD = `import os, time
print("begun", flush=True)
with open("pids", "a") as file: print(os.getpid(), os.getppid(), file=file)
time.sleep(600)`;

async function holding(server): Promise<number[]> {
  const pids = () =>
    existsSync(join(server.root, 'pids')) ? server.read('pids') : '';
  await expect.poll(pids, { timeout: 120_000 }).toMatch(/\n/);
  return pids().trim().split(/\s/).map(Number);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test(
  'run makes a notebook, and verify checks it',
  { tag: '@wheel' },
  async ({ server, model }) => {
    const shown = `from IPython.display import display
display({"text/plain": "early"}, raw=True, display_id="d", metadata={"a": 1})
print("out")
6 * 7`;
    const update =
      'display({"text/plain": "late"}, raw=True, display_id="d", update=True, metadata={"a": 2});';
    model.script(execute(shown), execute(update), DONE);
    const path = 'new folder/één.ipynb';
    const run = await runCommand(server, [
      'run',
      path,
      'Go',
      ...APPROVED,
      '--json'
    ]);
    expect(run.status, run.stderr).toBe(0);
    expect(JSON.parse(run.stdout)).toEqual({
      taskId: expect.stringMatching(/^\w{16}$/),
      status: 'done',
      text: 'Done.'
    });
    validateSaved(server, path);
    const { cells, metadata } = saved(server, path);
    expect(metadata.language_info.name).toBe('python');
    expect(cells[0].outputs).toMatchObject([
      { data: { 'text/plain': 'late' }, metadata: { a: 2 } },
      { text: 'out\n' },
      { data: { 'text/plain': '42' }, execution_count: 1 }
    ]);

    server.write('wrong.ipynb', notebookOf([printed('print(2)', '1\n')]));
    const before = server.read('wrong.ipynb');
    const verify = await runCommand(server, [
      'verify',
      path,
      'wrong.ipynb',
      'absent.ipynb',
      '--jobs',
      '2',
      '--json'
    ]);
    expect(verify.status).toBe(1);
    expect(JSON.parse(verify.stdout)).toMatchObject([
      { path, ok: true },
      { ok: false, cells: [{ id: 'c0', status: 'different' }] },
      {
        ok: false,
        text: expect.stringContaining('no notebook at absent.ipynb')
      }
    ]);
    expect(verify.stderr).toMatch(/Cell 1 differs.*\n +- 1\n +\+ 2/);
    expect(server.read('wrong.ipynb')).toBe(before);
  }
);

test('a question stays open until --continue approves it', async ({
  server,
  model
}) => {
  const old = notebookOf(['rate = 1']);
  old.nbformat_minor = 2;
  delete old.cells[0].id;
  server.write(NOTEBOOK, old);
  const before = server.read(NOTEBOOK);
  model.script(
    ({ text }) =>
      call('edit_cell', {
        cell_id: /cell (c\w+)/i.exec(text)[1],
        replace: 'rate = 2 # \x1b[2K'
      }),
    DONE
  );
  const first = await runCommand(server, ['run', NOTEBOOK, 'Go']);
  expect(first).toMatchObject({ status: 3, stdout: '' });
  expect(first.stderr).toMatch(/- rate = 1\n +\+ rate = 2 # \\u001b/);
  expect(first.stderr).toContain('--continue --approve edit');
  expect(server.read(NOTEBOOK)).toBe(before);

  const second = await runCommand(server, [
    'run',
    NOTEBOOK,
    '--continue',
    '--approve',
    'edit'
  ]);
  expect(second).toMatchObject({ status: 0, stdout: 'Done.\n' });
  expect(savedSources(server)).toEqual(['rate = 2 # \x1b[2K']);
  validateSaved(server, NOTEBOOK);
});

test('Ctrl+C stops the cell, saves its output and leaves no process', async ({
  server,
  model
}) => {
  model.script(execute(HOLD));
  const command = new Command(server, ['run', NOTEBOOK, 'Go', ...APPROVED]);
  const pids = await holding(server);
  command.process.kill('SIGINT');
  expect(await command.ended, command.stderr).toBe('SIGINT');
  expect(pids.filter(isAlive)).toEqual([]);
  expect(saved(server).cells[0].outputs).toMatchObject([
    { text: 'begun\n' },
    { ename: 'KeyboardInterrupt' }
  ]);
});

test('a file that has changed on disk is not written', async ({
  server,
  model
}) => {
  server.write(NOTEBOOK, notebookOf(['mine']));
  const edit = async () => server.write(NOTEBOOK, notebookOf(['theirs']));
  model.script(after(edit, call('insert_cell', { source: 'x' })), DONE);
  const run = await runCommand(server, ['run', NOTEBOOK, 'Go', ...APPROVED]);
  expect(run.status).toBe(1);
  expect(run.stderr).toContain('It has changed on disk');
  expect(savedSources(server)).toEqual(['theirs']);
});

test('wrong usage is refused before anything starts', async ({ server }) => {
  for (const args of [
    ['run'],
    ['run', NOTEBOOK],
    ['run', NOTEBOOK, ' '],
    ['run', NOTEBOOK, 'Go', '--approve', 'all'],
    ['verify', NOTEBOOK, '--jobs', '0'],
    ['walk']
  ]) {
    const { status, stdout, stderr } = await runCommand(server, args);
    expect([status, stdout], String(args)).toEqual([2, '']);
    expect(stderr).toContain('error:');
  }
  const noNode = await runCommand(server, ['--version'], { env: { PATH: '' } });
  expect(noNode.stderr).toContain('pip install "jupyterlab-sidecell[cli]"');
});

test('an unknown mode or profile makes no file', SLOW, async ({ server }) => {
  for (const option of ['--mode', '--profile']) {
    const run = await runCommand(server, ['run', NOTEBOOK, 'Go', option, 'x']);
    expect(run.status).toBe(2);
    expect(run.stderr).toContain(`There is no ${option.slice(2)} "x"`);
  }
  expect(existsSync(join(server.root, NOTEBOOK))).toBe(false);
});

test(
  'in a terminal it shows the diff and asks',
  SLOW,
  async ({ server, model }) => {
    model.script(
      execute('a = 1'),
      execute('b = 2'),
      call('ask_followup_question', {
        question: 'Which?',
        suggestions: ['Left', 'Right']
      }),
      DONE
    );
    const command = new Command(server, ['run', NOTEBOOK, 'Go'], {
      terminal: true
    });
    for (const [shown, answer] of [
      [/\+ a = 1[^]*Approve\?/, 'Call it b'],
      [/\+ b = 2[^]*Approve\?/, 'y'],
      [/2\. Right[^]*Your answer/, '2']
    ] as const) {
      await expect
        .poll(() => command.stdout, { timeout: 120_000 })
        .toMatch(shown);
      command.process.stdin.write(`${answer}\n`);
    }
    expect(await command.ended).toBe(0);
    expect(savedSources(server)).toEqual(['b = 2']);
    expect(results(model, 3)).toEqual([
      expect.stringContaining('Call it b'),
      expect.stringContaining('ran'),
      expect.stringContaining('Right')
    ]);
  }
);

test(
  'rules, settings, policy, private cells and the audit log apply',
  SLOW,
  async ({ server, model }) => {
    const audit = join(server.dataDir, 'audit.jsonl');
    server.write(join(server.configDir, 'jupyter_server_config.json'), {
      SidecellPolicy: { audit_log: audit }
    });
    server.write(join(server.configDir, 'jupyter_lab_config.json'), {
      SidecellPolicy: { always_ask: ['edit'] }
    });
    server.write(
      join(
        server.configDir,
        'lab/user-settings/jupyterlab-sidecell/plugin.jupyterlab-settings'
      ),
      '{ // Mine\n "customInstructions": "Speak like a sailor." }'
    );
    server.write('AGENTS.md', 'Use euros.');
    server.write(
      NOTEBOOK,
      notebookOf([
        {
          source: 'word = "canary-4711"; word',
          metadata: { tags: ['sidecell-private'] }
        }
      ])
    );
    const plot =
      'import matplotlib.pyplot as plt; plt.figure(figsize=(30, 4)); plt.plot([1, 2]);';
    model.script(
      call('run_notebook'),
      call('execute_cell', { code: 'print(word)', scratch: true }),
      call('execute_cell', { code: plot, scratch: true }),
      execute('1')
    );
    const run = await runCommand(server, ['run', NOTEBOOK, 'Go', ...APPROVED]);
    expect(run.status, run.stderr).toBe(3);
    const { text, images } = model.requests[3];
    expect(text).toContain('Speak like a sailor.');
    expect(text).toContain('Use euros.');
    expect(text + run.stderr).not.toContain('canary-4711');
    expect(
      Buffer.from(images[0].split(',')[1], 'base64').readUInt32BE(16)
    ).toBe(1568);
    expect(saved(server).cells[0].outputs[0].data['text/plain']).toContain(
      'canary-4711'
    );
    expect(server.read(audit)).toContain('scripted-model');
  }
);

test('verify needs --yes for an outside effect', SLOW, async ({ server }) => {
  const connect = `import socket; socket.create_connection(("127.0.0.1", ${new URL(server.url).port})).close(); print(1)`;
  server.write(NOTEBOOK, notebookOf([printed(connect, '1\n')]));
  const asked = await runCommand(server, ['verify', NOTEBOOK]);
  expect(asked.status).toBe(3);
  expect(asked.stdout).toContain('--yes');
  expect(await runCommand(server, ['verify', NOTEBOOK, '--yes'])).toMatchObject(
    { status: 0, stdout: `${NOTEBOOK}: Verified\n` }
  );
});

test(
  '--server uses that server, and leaves no kernel in it',
  SLOW,
  async ({ server, model }) => {
    model.script(execute('print(1)'), DONE);
    const args = ['run', NOTEBOOK, 'Go', ...APPROVED, '--verify', '--server'];
    const refused = await runCommand(server, [
      ...args,
      `${server.url}?token=wrong`
    ]);
    expect(refused.status).toBe(1);
    expect(refused.stderr).toContain('JUPYTER_TOKEN');
    const env = { JUPYTER_TOKEN: '', SIDECELL_BASE_URL: '' };
    const run = await runCommand(
      server,
      [...args, `${server.url}/lab?token=${server.token}`],
      { cwd: '..', env }
    );
    expect(run.status, run.stderr).toBe(0);
    expect(run.stderr).toContain('Verified');
    expect(savedSources(server)).toEqual(['print(1)']);
    expect(await (await server.fetch('api/kernels')).json()).toEqual([]);
  }
);

for (const victim of ['runner', 'server'] as const) {
  for (const point of ['request', 'cell', 'next request'] as const) {
    test(
      `killing the ${victim} during the ${point} runs nothing twice`,
      SLOW,
      async ({ server, model }) => {
        const code = point === 'cell' ? HOLD : HOLD.replace('600', '0');
        const silence = () => new Promise<never>(() => undefined);
        const first = 'import os; print(os.getpid(), os.getppid())';
        const steps = {
          request: [silence],
          cell: [execute(code)],
          'next request': [execute(code), silence]
        }[point];
        model.script(execute(first), ...steps);
        const command = new Command(server, [
          'run',
          NOTEBOOK,
          'Go',
          ...APPROVED
        ]);
        await expect
          .poll(() => model.requests.length, { timeout: 120_000 })
          .toBe(steps.length + 1);
        if (point !== 'request') {
          await holding(server);
        }
        const pids = /(\d+) (\d+)/
          .exec(results(model, 2)[0])
          .slice(1)
          .map(Number);
        process.kill(
          victim === 'runner' ? command.process.pid : pids[1],
          'SIGKILL'
        );
        expect(await command.ended).toBe(victim === 'runner' ? 'SIGKILL' : 1);
        await expect.poll(() => pids.filter(isAlive)).toEqual([]);
        validateSaved(server, NOTEBOOK);

        model.script(DONE);
        const next = await runCommand(server, [
          'run',
          NOTEBOOK,
          '--continue',
          ...APPROVED
        ]);
        expect(next.status, next.stderr).toBe(0);
        const runs = existsSync(join(server.root, 'pids'))
          ? server.read('pids').trim().split('\n').length
          : 0;
        expect(runs).toBe(point === 'request' ? 0 : 1);
        validateSaved(server, NOTEBOOK);
      }
    );
  }
}

test('the panel takes up a task that was begun in another folder', async ({
  server,
  model,
  sidecell
}) => {
  const path = 'project/a.ipynb';
  server.write(path, notebookOf(['a = 1']));
  model.script(
    call('write_file', { path: 'notes.txt', content: 'Mine' }),
    execute('b = 2'),
    DONE
  );
  const run = await runCommand(
    server,
    ['run', 'a.ipynb', 'Take notes', '--approve', 'edit'],
    { cwd: 'project' }
  );
  expect(run.status, run.stderr).toBe(3);

  await sidecell.open(path);
  const chat = await Chat.open(sidecell);
  await chat.decide('b = 2');
  await chat.endsWith('Done.');
  const refused = await runCommand(server, ['run', path, 'More']);
  expect(refused.status).toBe(1);
  expect(refused.stderr).toContain('is open in a page');

  await sidecell.command('sidecell:undo');
  await expect.poll(() => sidecell.sources(path)).toEqual(['a = 1']);
  expect(existsSync(join(server.root, 'project/notes.txt'))).toBe(false);
});
