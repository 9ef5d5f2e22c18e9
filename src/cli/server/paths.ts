import { existsSync, realpathSync } from 'node:fs';
import * as path from 'node:path';

/** A file's absolute path, with the links among its folders resolved as far as those exist. */
export function located(file: string): string {
  const { dir, base } = path.parse(path.resolve(file));
  const folder = existsSync(dir)
    ? realpathSync(dir)
    : base
      ? located(dir)
      : dir;
  return path.join(folder, base);
}

/** The path from a folder down to a file, with forward slashes. Undefined if the file is elsewhere. */
export function below(folder: string, file: string): string | undefined {
  const relative = path.relative(folder, file);
  const parts = relative.split(path.sep);
  return parts[0] === '..' || path.isAbsolute(relative)
    ? undefined
    : parts.join('/');
}

/** The path by which a server reaches a file. Jupyter also follows a link that leads out of its root. */
export function pathFrom(root: string, file: string): string | undefined {
  return below(root, located(file)) ?? below(root, path.resolve(file));
}

/**
 * The working folder, as if JupyterLab were started there. If that cannot serve the files,
 * because they are elsewhere or in a dot-folder, the nearest folder that holds them all.
 */
export function rootFor(files: readonly string[]): string {
  const all = files.map(located);
  const working = realpathSync('.');
  const isServed = (file: string): boolean =>
    !/(^|\/)\./.test(pathFrom(working, file) ?? '.');
  if (files.every(isServed)) {
    return working;
  }
  const holdsAll = (folder: string): boolean =>
    existsSync(folder) && all.every(file => below(folder, file) !== undefined);
  let folder = path.dirname(all[0] ?? working);
  while (!holdsAll(folder) && folder !== path.dirname(folder)) {
    folder = path.dirname(folder);
  }
  return folder;
}
