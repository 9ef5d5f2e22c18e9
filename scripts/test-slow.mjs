// The browser tests for which CI has no time.
import { findBrowser } from './browser.mjs';
import { setUp } from './setup.mjs';
import { run } from './shell.mjs';

setUp('test');
run('playwright', ['test', '--config', 'ui-tests', '--grep', '@slow'], {
  env: { SIDECELL_BROWSER: await findBrowser() }
});
