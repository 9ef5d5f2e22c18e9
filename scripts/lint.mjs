import { setUp } from './setup.mjs';
import { run } from './shell.mjs';

setUp('test');
run('prettier', ['--check', '.']);
run('eslint', ['--max-warnings', '0', '.']);
run('stylelint', ['style/**/*.css']);
run('tsc', ['--noEmit', '--incremental', 'false', '--tsBuildInfoFile', 'null']);
run('depcruise', ['src']);
run('knip', []);
run('ruff', ['check', '.']);
run('ruff', ['format', '--check', '.']);
run('mypy', []);
