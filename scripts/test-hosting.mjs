// Runs the wheel on each kind of host. Further arguments go to Playwright.
import { findBrowser } from './browser.mjs';
import { installWheel, makeEnvironments } from './hosting-environments.mjs';
import { setUp } from './setup.mjs';
import { run } from './shell.mjs';

setUp('test');
makeEnvironments();
installWheel();
run(
  'playwright',
  ['test', '--config', 'ui-tests/hosting', ...process.argv.slice(2)],
  { env: { SIDECELL_BROWSER: await findBrowser() } }
);
