import { cpSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './shell.mjs';

run('tsc', []);
// tsc does not copy the prompt's prose.
cpSync(join(root, 'src'), join(root, 'lib'), {
  recursive: true,
  filter: path =>
    statSync(path).isDirectory()
      ? !path.endsWith('__tests__')
      : path.endsWith('.md')
});
run('jupyter-builder', ['build', '.']);
