import { createHash } from 'node:crypto';
import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync
} from 'node:fs';
import { join } from 'node:path';
import { attempt, root, run, venv } from './shell.mjs';

const BUILD_INPUTS = [
  'jupyterlab_sidecell/secrecy/secret_name.py',
  'kernel',
  'package-lock.json',
  'package.json',
  'schema',
  'src',
  'style',
  'tsconfig.json'
];

function filesUnder(path) {
  if (!statSync(path).isDirectory()) {
    return [path];
  }
  return readdirSync(path)
    .filter(name => !/^(__\w+__|tests|\..+)$/.test(name))
    .flatMap(name => filesUnder(join(path, name)));
}

/** Runs a step unless its stamp shows that it ran on the same inputs. */
function step(stamp, inputs, action) {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap(input => filesUnder(join(root, input)))) {
    hash.update(file).update(readFileSync(file));
  }
  const digest = hash.digest('hex');
  const path = join(root, stamp);
  if (!existsSync(path) || readFileSync(path, 'utf8') !== digest) {
    action();
    writeFileSync(path, digest);
  }
}

function findPython() {
  const check = ['-c', 'import sys; sys.exit(sys.version_info < (3, 10))'];
  const found = ['python3', 'python', 'py'].find(
    name => attempt(name, check, { stdio: 'ignore' }).status === 0
  );
  if (!found) {
    console.error('Sidecell needs Python 3.10 or newer on the PATH.');
    process.exit(1);
  }
  return found;
}

function pipInstall(...args) {
  run('python', ['-m', 'pip', 'install', '--quiet', ...args], {
    // An editable install would build the extension once more.
    env: { SKIP_JUPYTER_BUILDER: '1' }
  });
}

/** Makes the virtual environment, with a dependency group of pyproject.toml. */
export function setUpPython(group) {
  step(`.venv/.stamp-${group}`, ['pyproject.toml'], () => {
    if (!existsSync(venv)) {
      run(findPython(), ['-m', 'venv', venv]);
    }
    pipInstall('pip>=25.1');
    pipInstall('--group', group);
  });
}

export function setUpNode() {
  step('node_modules/.stamp', ['package-lock.json'], () => run('npm', ['ci']));
}

/** Installs and builds what is out of date. */
export function setUp(group) {
  setUpNode();
  setUpPython(group);
  step('jupyterlab_sidecell/labextension/.stamp', BUILD_INPUTS, () =>
    run('node', ['scripts/build.mjs'])
  );
  step('.venv/.stamp-link', ['pyproject.toml'], () => {
    const link = join(venv, 'share/jupyter/labextensions/jupyterlab-sidecell');
    // pip would write through the link of an earlier set-up, into the build.
    rmSync(link, { recursive: true, force: true });
    pipInstall('--editable', '.');
    rmSync(link, { recursive: true, force: true });
    // On Windows a junction, unlike a symbolic link, needs no Developer Mode.
    symlinkSync(
      join(root, 'jupyterlab_sidecell/labextension'),
      link,
      'junction'
    );
  });
}
