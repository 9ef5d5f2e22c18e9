import { findBrowser } from './browser.mjs';
import { setUp } from './setup.mjs';
import { run } from './shell.mjs';

setUp('eval');
run(
  'playwright',
  ['test', '--config', 'bench/everyday', ...process.argv.slice(2)],
  {
    env: {
      SIDECELL_BROWSER: await findBrowser()
    }
  }
);
