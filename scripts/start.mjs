import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { labArguments } from './lab.mjs';
import { setUp } from './setup.mjs';
import { run, venv } from './shell.mjs';

setUp('start');
// JupyterLab's question about news would cover the message box.
const overrides = join(venv, 'share/jupyter/lab/settings/overrides.d');
mkdirSync(overrides, { recursive: true });
writeFileSync(
  join(overrides, 'no-news.json'),
  JSON.stringify({
    '@jupyterlab/apputils-extension:notification': { fetchNews: 'false' }
  })
);
run('jupyter', labArguments(process.argv.slice(2)));
