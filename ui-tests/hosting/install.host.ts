import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Page } from '@playwright/test';
import { notebookOf } from '../harness/notebook';
import { expect, NOTEBOOK, test, visit } from './fixtures';
import { Site } from './hosts';
import { CACHE, program } from './machine';

/** What Sidecell needs and JupyterLab may not have brought. */
const NEEDED = ['chardet', 'httpcore', 'httpx', 'pathspec', 'regex'];

function wheel(): string {
  const names = readdirSync(join(CACHE, 'wheel'));
  return join(CACHE, 'wheel', `${names.find(name => name.endsWith('.whl'))}`);
}

function uv(...args: string[]): string {
  return execFileSync(program('programs', 'uv'), ['--color=never', ...args], {
    encoding: 'utf8',
    stdio: 'pipe'
  });
}

function packagesIn(venv: string): string[] {
  return uv('pip', 'list', '--python', venv, '--format=freeze')
    .trim()
    .split('\n');
}

for (const python of ['oldest-python', 'newest-python']) {
  test(`on the ${python.replace('-p', ' P')}, pip adds the wheel beside either pydantic, with no compiler or Node`, async ({
    jupyter,
    machine
  }) => {
    const venv = machine.folder('venv');
    const bin = join(venv, 'bin');
    uv('venv', '--seed', '--python', join(CACHE, python), venv);
    for (const pydantic of ['pydantic==1.*', 'pydantic==2.*']) {
      uv(
        'pip',
        'uninstall',
        '--python',
        venv,
        'jupyterlab-sidecell',
        'pathspec',
        'regex'
      );
      uv('pip', 'install', '--python', venv, 'jupyterlab<5', pydantic);
      const before = packagesIn(venv);

      execFileSync(
        join(bin, 'pip'),
        ['install', '--quiet', '--no-compile', wheel()],
        {
          env: { ...process.env, PATH: bin }
        }
      );

      const after = packagesIn(venv);
      const added = after.filter(line => !before.includes(line));
      expect(after).toEqual(expect.arrayContaining(before));
      const names = added.map(line => line.split('==')[0]);
      expect(names.filter(name => !NEEDED.includes(name))).toEqual([
        'jupyterlab-sidecell'
      ]);
      const site = await jupyter(venv, { env: { PATH: bin } });
      expect(await (await site.fetch('sidecell/tasks')).json()).toEqual([]);
      expect(await (await site.fetch('lab')).text()).toContain(
        '"name": "jupyterlab-sidecell"'
      );
      await machine.stopAll();
    }
  });
}

/** What a user who never opens Sidecell meets: the plugins, their keys, and how a notebook is saved. */
async function behaviour(page: Page, site: Site) {
  site.write(NOTEBOOK, notebookOf(['']));
  const sidecell = await visit(page, site);
  await page.locator('.jp-Notebook .cm-content').click();
  await page.keyboard.type('1 + 1');
  await sidecell.runAll();
  const panel = await sidecell.notebook();
  const saving = await panel.evaluate(async ({ context }) => {
    const documents = await window.galata.getPlugin(
      '@jupyterlab/docmanager-extension:manager'
    );
    const { collaborative, dirty } = context.model;
    const { autosave, autosaveInterval } = documents!;
    // A shared document is saved by the server, at a time of its own.
    return {
      autosave,
      autosaveInterval,
      collaborative,
      waits: collaborative || dirty
    };
  });
  await sidecell.save();
  await expect.poll(() => site.read(NOTEBOOK)).toContain('execute_result');
  const application = await page.evaluate(() => {
    const app = window.jupyterapp;
    return {
      plugins: app
        .listPlugins()
        .filter(id => app.isPluginActivated(id))
        .sort(),
      commands: app.commands.listCommands().sort(),
      keys: app.commands.keyBindings
        .map(it => `${it.keys} ${it.selector} ${it.command}`)
        .sort()
    };
  });
  await page.goto('about:blank');
  return { ...application, saving, file: site.read(NOTEBOOK) };
}

for (const host of ['jupyterlab<5', 'jupyter-collaboration']) {
  test(`installing Sidecell beside ${host} changes nothing else`, async ({
    jupyter,
    machine,
    page
  }) => {
    const venv = machine.folder('venv');
    uv('venv', '--python', join(CACHE, 'newest-python'), venv);
    uv('pip', 'install', '--python', venv, host);
    const before = await behaviour(
      page,
      await jupyter(venv, { user: 'before' })
    );
    await machine.stopAll();

    uv('pip', 'install', '--python', venv, wheel());
    const after = await behaviour(page, await jupyter(venv));

    const foreign = (names: string[]) =>
      names.filter(name => !name.includes('sidecell:'));
    expect(after.plugins).toContain('jupyterlab-sidecell:plugin');
    expect({
      ...after,
      plugins: foreign(after.plugins),
      commands: foreign(after.commands),
      keys: foreign(after.keys)
    }).toEqual(before);
  });
}
