// Installs the wheel beside the newest JupyterLab in a fresh environment, and takes a first task there.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findBrowser } from './browser.mjs';
import { setUp } from './setup.mjs';
import { run, windows } from './shell.mjs';

setUp('test');
const folder = mkdtempSync(join(tmpdir(), 'sidecell-wheel-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

run('python', ['-m', 'build', '--wheel', '--outdir', folder]);
const [wheel] = readdirSync(folder);
const fresh = join(folder, 'venv');
run('python', ['-m', 'venv', fresh]);
run(join(fresh, windows ? 'Scripts' : 'bin', 'pip'), [
  ...['install', '--quiet', '--no-compile', '--only-binary', ':all:'],
  ...[join(folder, wheel), 'jupyterlab<5', 'matplotlib', 'pandas']
]);
const only = ['--grep', '@wheel', '--output', '.cache/playwright-wheel'];
run('playwright', ['test', '--config', 'ui-tests', ...only], {
  env: { SIDECELL_BROWSER: await findBrowser(), SIDECELL_TEST_VENV: fresh }
});
