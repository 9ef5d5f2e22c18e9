import { setUp } from './setup.mjs';
import { run } from './shell.mjs';

setUp('eval');
run('playwright', ['test', '--config', 'bench/eval'], {
  env: {
    SIDECELL_EVAL_ARGS: JSON.stringify(process.argv.slice(2))
  }
});
