import { EVERYTHING, expect, test } from './fixtures';
import { after, call, DONE, results } from './harness/script';

const run = (code: string) => call('execute_cell', { code });
const scratch = (code: string) => call('execute_cell', { code, scratch: true });

/** Python that runs until the test writes a file of this name. */
const until = (file: string) =>
  `import os, time\nprint("waiting for", "${file}", flush=True)\nwhile not os.path.exists("${file}"): time.sleep(0.02)`;

const PLOT = `import matplotlib.pyplot as plt
plt.figure(figsize=(120, 2), dpi=100).add_subplot().plot([1, 3, 2]);`;

test.use({ settings: { autoApprove: EVERYTHING } });

test.describe('rich outputs', () => {
  test.use({ richOutputs: true });

  test('the user sees every output, and the model what it can', async ({
    page,
    model,
    sidecell
  }) => {
    const error = { ename: 'ValueError', evalue: 'stored', traceback: [] };
    await sidecell.openNotebook([
      { source: 'old()', outputs: [{ output_type: 'error', ...error }] }
    ]);
    const remote: string[] = [];
    model.script(
      run('import warnings; warnings.warn("careful")'),
      run(PLOT),
      scratch(`from IPython.display import SVG
SVG('<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><image href="${model.url}/remote.png"/></svg>')`),
      run('import plotly.express as px; px.line(y=[1, 2], width=500).show()'),
      run(`import ipywidgets as w
out = w.Output()
display(w.VBox([w.HBox([w.Button(description="Press"), out])]))
with out: print("captured", 6 * 7)`),
      DONE
    );
    page.on('request', request => remote.push(request.url()));

    await sidecell.ask('Show me');

    expect(model.requests[0].last).toContain('ValueError: stored');
    const [warning, , , plotly, widgets] = results(model, 5);
    expect(warning).toMatch(/ ran\.[^]*careful/);
    expect(plotly).toMatch(
      /Plotly chart: line[^]*2 values, 1 to 2]\n\[Image 1]/
    );
    expect(widgets).toMatch(/Widget: \(Button "Press"\)[^]*captured 42/);
    const widths = model.requests.at(-1)?.images.map(url =>
      // A PNG's width follows its signature and the head of its first chunk.
      Buffer.from(url.split(',')[1], 'base64').readUInt32BE(16)
    );
    expect(widths).toEqual([1568, 80, 500]);
    expect(remote.filter(url => url.startsWith(model.url))).toEqual([]);
    const outputs = page.locator('.jp-Notebook .jp-OutputArea');
    await expect(outputs.locator('.jp-RenderedImage img')).toBeAttached();
    await expect(outputs.locator('.js-plotly-plot')).toBeAttached();
    await expect(outputs.getByText('captured 42')).toBeInViewport();
  });
});

test.describe('a model without vision', () => {
  test.use({ setup: { env: { SIDECELL_VISION: 'false' } } });

  test('is told that it has not seen a plot', async ({ model, sidecell }) => {
    model.settings.vision = false;
    await sidecell.openNotebook();
    model.script(run(PLOT), DONE);

    await sidecell.ask('Plot');

    expect(results(model, 1)[0]).toMatch(/Image[^]*not seen/);
  });
});

test('a prompt waits for the user, and a password stays with them', async ({
  page,
  model,
  sidecell
}) => {
  await sidecell.openNotebook();
  const composer = sidecell.panel.getByRole('textbox');
  const prompt = (text: string) =>
    page.locator('.jp-Stdin').filter({ hasText: text }).locator('input');
  model.script(
    scratch('input()'),
    run('name = input("Name? ")'),
    run('import getpass; word = getpass.getpass("Secret? "); print(word)'),
    call('inspect_variables', { names: ['word'] }),
    after(() => composer.fill('half a thou'), run('input("More? ")'))
  );

  const turn = sidecell.ask('Ask me');
  await expect(prompt('Name?')).toBeVisible();
  await expect(sidecell.panel).toContainText('waiting for your input');
  await prompt('Name?').fill('Ada');
  await prompt('Name?').press('Enter');
  await prompt('Secret?').fill('open-sesame');
  await prompt('Secret?').press('Enter');
  await expect(prompt('More?')).toBeVisible();
  await expect(composer).toBeFocused();
  await sidecell.command('sidecell:stop');
  expect((await turn).status).toBe('stopped');
  model.script(run('name * 2'), DONE);
  await sidecell.ask('Go on');

  const [refused, answered, , , , next] = results(model, 6);
  expect(refused).toContain('StdinNotImplementedError');
  expect(answered).toContain('Name? Ada');
  expect(next).toContain('AdaAda');
  expect(JSON.stringify(model.requests)).not.toContain('open-sesame');
});

test('the user decides about a slow cell, and can write meanwhile', async ({
  page,
  model,
  server,
  sidecell
}) => {
  await sidecell.openNotebook([`${until('go')}\nprint("finished")`]);
  await sidecell.set({ cellTimeout: 1 });
  const choose = (name: RegExp) =>
    sidecell.panel.getByRole('button', { name }).click();
  model.script(
    run('print("so far")\nwhile True: pass'),
    call('read_notebook'),
    call('execute_cell', { cell_id: 'c0' }),
    run('print(1)'),
    after(
      () => sidecell.set({ cellTimeout: 0 }),
      call('execute_cell', { cell_id: 'c0' })
    ),
    call('execute_cell', { cell_id: 'c0' }),
    DONE
  );

  const turn = sidecell.ask('Run them');
  await expect(page.locator('.jp-OutputArea').last()).toContainText('so far');
  await choose(/^Interrupt/);
  await expect(page.locator('.jp-Notebook')).toContainText('waiting for go');
  await choose(/go on/i);
  await expect(sidecell.panel).toContainText('Wait for a cell');
  await sidecell.panel.getByRole('textbox').fill('use a log scale too');
  await page.keyboard.press('Enter');
  await expect
    .poll(() => model.requests.at(-1)?.last)
    .toContain('use a log scale too');
  server.write('go', '');
  await turn;

  const [interrupted, , running, refused, , collected] = results(model, 6);
  expect(interrupted).toMatch(/interrupted[^]*so far/);
  expect(running).toMatch(/still running[^]*waiting for go/);
  expect(refused).toMatch(/c0 is still running/);
  expect(collected).toContain('finished');
  expect(await sidecell.sources()).not.toContain('print(1)');
  const last = model.requests.at(-1);
  expect(last?.text.split('use a log scale too')).toHaveLength(2);
});

test("the user's own cell is neither waited for to answer, nor interrupted", async ({
  page,
  model,
  server,
  sidecell
}) => {
  await sidecell.openNotebook([
    `class Slow:\n    def __repr__(self): open("asked", "w"); return "slow"\nslow = Slow()\n${until('go')}\nended = True`,
    `${until('fail')}\n1 / 0`
  ]);
  const notebook = page.locator('.jp-Notebook');
  await sidecell.startCell(0);
  await sidecell.save();
  await sidecell.reload();
  model.script(call('inspect_variables'), DONE);
  await sidecell.ask('What does the first cell do?');
  expect(model.requests[0].last).toMatch(/busy[^]*unavailable[^]*class Slow/);
  expect(results(model, 1)[0]).toContain('busy');

  model.script(run('open("withdrawn", "w")'));
  const turn = sidecell.ask('Write');
  await expect(sidecell.panel).toContainText('Waiting for the kernel');
  await sidecell.command('sidecell:stop');
  expect((await turn).status).toBe('stopped');
  server.write('go', '');
  await expect
    .poll(async () =>
      (await sidecell.notebook()).evaluate(
        it => it.sessionContext.kernelDisplayStatus
      )
    )
    .toBe('idle');
  model.script(call('inspect_variables'), DONE);
  await sidecell.ask('And now?');
  expect(results(model, 1)[0]).toMatch(/slow: Slow[^]*ended/);
  expect(await page.contents.fileExists('asked')).toBe(false);
  expect(await page.contents.fileExists('withdrawn')).toBe(false);

  await sidecell.startCell(1);
  model.script(run('"behind"'), DONE);
  const behind = sidecell.ask('Run something');
  await expect(sidecell.panel).toContainText('Waiting for the kernel');
  server.write('fail', '');
  await behind;
  expect(results(model, 1)[0]).toContain('was not run');
  await expect(notebook.locator('.jp-InputPrompt').last()).toHaveText('[ ]:');

  await test.step('code that ignores Stop is not called stopped', async () => {
    const card = sidecell.panel.locator('.jp-sidecell-call').last();
    model.script(
      run(
        `import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n${until('end')}`
      )
    );
    const stubborn = sidecell.ask('Run on');
    await expect(notebook).toContainText('waiting for end');
    await sidecell.command('sidecell:stop');
    await stubborn;
    await expect(card).toContainText('Still running');
    await expect(sidecell.panel).toContainText('Interrupt again');
    await expect(
      sidecell.panel.getByRole('button', { name: 'Continue' })
    ).toBeHidden();
    server.write('end', '');
    await expect(card).toContainText('Ran to its end');
  });
});

test('a run ends with its kernel, and says what became of it', async ({
  page,
  model,
  server,
  sidecell
}) => {
  await sidecell.openNotebook();
  const notebook = await sidecell.notebook();
  const started = (name: string) =>
    expect(page.locator('.jp-Notebook')).toContainText(`waiting for ${name}`);
  model.script(
    run('import os; os._exit(1)'),
    after(
      () => page.getByRole('button', { name: 'Ok', exact: true }).click(),
      run(until('restart'))
    ),
    run('"back"'),
    run(until('delete')),
    after(async () => server.write('delete', ''), run('"again"')),
    run(until('shutdown')),
    run('1'),
    call('insert_cell', { source: '# Needs no kernel' }),
    DONE
  );

  const turn = sidecell.ask('Run');
  await started('restart');
  await notebook.evaluate(it => it.sessionContext.restartKernel());
  await started('delete');
  await notebook.evaluate(({ context: { model } }) =>
    model.sharedModel.deleteCell(model.cells.length - 1)
  );
  await started('shutdown');
  await page.evaluate(() =>
    window.jupyterapp.serviceManager.sessions.shutdownAll()
  );
  await turn;

  const [died, restarted, back, deleted, , shutDown, none] = results(model, 8);
  expect(died).toMatch(/kernel died.*variables are lost/);
  expect(restarted).toMatch(/was restarted.*variables are lost/);
  expect(back).toContain("'back'");
  expect(deleted).toMatch(/was deleted[^]*waiting for delete/);
  expect(shutDown).toMatch(/was shut down.*variables are lost/);
  expect(none).toContain('no kernel');
  expect((await sidecell.sources()).at(-1)).toBe('# Needs no kernel');
  expect(await (await server.fetch('api/kernels')).json()).toEqual([]);
});
