import { cpSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './shell.mjs';

/** Copies the prompt's Markdown files to `lib`, which tsc does not do. */
export function copyProse() {
  cpSync(join(root, 'src'), join(root, 'lib'), {
    recursive: true,
    filter: path =>
      statSync(path, { throwIfNoEntry: false })?.isDirectory()
        ? !path.endsWith('__tests__')
        : path.endsWith('.md')
  });
}
