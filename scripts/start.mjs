import { labArguments } from './lab.mjs';
import { setUp } from './setup.mjs';
import { run } from './shell.mjs';

setUp('start');
run('jupyter', labArguments(process.argv.slice(2)));
