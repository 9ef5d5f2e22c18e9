import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findBrowser } from './browser.mjs';
import { setUp } from './setup.mjs';
import { attempt, root, run, windows } from './shell.mjs';

/** Brings the peer up to date in an environment of its own, and gives the folder of its extensions. */
function installPeer() {
  const home = join(root, '.cache', 'peer');
  const python = join(home, windows ? 'Scripts' : 'bin', 'python');
  const succeeds = (...command) => attempt(...command).status === 0;
  const install = ['-m', 'pip', 'install', '-qU', 'jupyterlite-ai'];
  const installed =
    (existsSync(python) || succeeds('python', ['-m', 'venv', home])) &&
    succeeds(python, install);
  return installed ? join(home, 'share', 'jupyter', 'labextensions') : '';
}

setUp('bench');
run('playwright', ['test', '--config', 'bench'], {
  env: {
    BENCH_MEASURES: process.argv.slice(2).join(' '),
    BENCH_PEER: installPeer(),
    SIDECELL_BROWSER: await findBrowser()
  }
});
