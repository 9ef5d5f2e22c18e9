import { copyProse } from './prose.mjs';
import { run } from './shell.mjs';

run('tsc', []);
copyProse();
run('jupyter-builder', ['build', '.']);
run('node', ['scripts/build-cli.mjs']);
