import { Refusal } from '../base/errors';
import { ResolvedPath } from '../workspace/files';
import { hasRemoteKernel } from '../workspace/system-info';
import { ToolContext } from './tool';

/** Both as the model should write the path, and as it was resolved. */
export function nameOf({ path, relative }: ResolvedPath): string {
  return (path || '.') === relative
    ? relative
    : `${relative} (${path ? `${path} from ` : ''}the server root)`;
}

/** A path below `folder`, as the model should write it. */
export function pathBelow(folder: ResolvedPath, path: string): string {
  return folder.relative === '.' || path === ''
    ? path || folder.relative
    : `${folder.relative}/${path}`;
}

export async function existingPath(
  given: string,
  { workspace, signal }: ToolContext
): Promise<ResolvedPath> {
  const found = await workspace.files.resolve(given);
  if (found.kind !== 'missing') {
    return found;
  }
  // Models repeat the paths that they were shown, some of which are from the server root.
  const toRoot = '../'.repeat(workspace.path.split('/').length - 1);
  const meant = await workspace.files
    .resolve(toRoot + given.replace(/^[\\/]+/, ''))
    .catch(() => found);
  if (meant.kind === 'missing' && (await hasRemoteKernel(workspace, signal))) {
    throw new Refusal(
      `${nameOf(found)} is not on the Jupyter server. The kernel is on another machine, whose files only code in a cell can reach.`
    );
  }
  const advice =
    meant.kind === 'missing'
      ? 'Use list_files to see what is there.'
      : `Did you mean ${meant.relative}?`;
  throw new Refusal(
    `${nameOf(found)} does not exist. Paths start at the notebook's folder. ${advice}`
  );
}

export async function existingFile(
  given: string,
  context: ToolContext
): Promise<ResolvedPath> {
  const file = await existingPath(given, context);
  if (file.kind === 'folder') {
    throw new Refusal(`${nameOf(file)} is a folder. Use list_files.`);
  }
  return file;
}

export function sizeText(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  const amount = bytes / 1024 ** power;
  const digits = power > 0 && amount < 10 ? 1 : 0;
  return `${amount.toFixed(digits)} ${['B', 'KB', 'MB', 'GB'][power]}`;
}
