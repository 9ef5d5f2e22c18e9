import { findBrowser } from './browser.mjs';
import { setUp } from './setup.mjs';
import { run } from './shell.mjs';

setUp('test');
run('jest', ['--ci']);
run('pytest', ['--quiet']);
run('playwright', ['test', '--config', 'ui-tests', '--grep-invert', '@slow'], {
  env: { SIDECELL_BROWSER: await findBrowser() }
});
