import { rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { labArguments } from './lab.mjs';
import { copyProse } from './prose.mjs';
import { setUp } from './setup.mjs';
import { attempt, launch, root, windows } from './shell.mjs';

const running = new Set();

/** Starts a command in a process group of its own. All of them end with the first. */
function keep(command, args, stderr = 'inherit') {
  const child = launch(command, args, {
    detached: !windows,
    stdio: ['ignore', 'inherit', stderr]
  });
  running.add(child.pid);
  child.on('exit', status => {
    running.delete(child.pid);
    process.exit(status ?? 1);
  });
  return child;
}

process.on('exit', () =>
  running.forEach(pid =>
    windows
      ? attempt('taskkill', ['/T', '/F', '/PID', pid])
      : process.kill(-pid)
  )
);
for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM']) {
  process.on(signal, () => process.exit());
}

setUp('start');
// This build is for development, so the next `npm start` or `npm test` has to make its own.
rmSync(join(root, 'jupyterlab_sidecell/labextension/.stamp'), { force: true });

keep('tsc', ['--watch', '--preserveWatchOutput']);
watch(join(root, 'src'), { recursive: true }, (_, name) => {
  if (name?.endsWith('.md')) {
    copyProse();
  }
});

const bundler = keep('jupyter-builder', ['watch', '.'], 'pipe');
bundler.stderr.pipe(process.stderr);
// A page that opened before the first bundle would have no Sidecell.
bundler.stderr.on('data', function openLab(text) {
  if (text.includes('Compilation finished')) {
    bundler.stderr.off('data', openLab);
    keep('jupyter', labArguments(process.argv.slice(2)));
  }
});
