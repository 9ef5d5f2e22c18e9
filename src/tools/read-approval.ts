import ignore from 'ignore';
import { Refusal } from '../base/errors';
import { Cell, realSource } from '../notebook/cell';
import { stringsOf } from '../privacy/statements';
import { ResolvedPath } from '../workspace/files';
import { Workspace } from '../workspace/workspace';
import { nameOf } from './file-paths';
import { ToolContext } from './tool';

/** Such as `sales_*.csv`. Without an ending, a star is more often SQL or a regular expression. */
const FILE_PATTERN = /^(?=.*\*)\S+\.\w+$/;

/** Why the user must be asked before the model reads a path, even though reading is approved. */
export async function cautionFor(
  file: ResolvedPath,
  { workspace, seen, trans }: ToolContext
): Promise<string | undefined> {
  // They have approved it before in this task.
  if (seen.files.has(file.path)) {
    return undefined;
  }
  if (!file.inProject) {
    return trans.__(
      "%1 is hidden, or is not part of the notebook's project. What is read goes to the model.",
      file.absolute
    );
  }
  return file.kind === 'file' &&
    privateFileTest(await openCells(workspace))(file.path)
    ? trans.__(
        'A cell with private data uses %1. What is read goes to the model.',
        file.path
      )
    : undefined;
}

/** For a result's `files`. It matches no content, so the file still has to be read before it is replaced. */
export function approved(file: ResolvedPath): Record<string, string> {
  return { [file.path]: '' };
}

/** For a tool whose refusals quote a file, which would show it before anyone was asked. */
export async function requireRead(
  file: ResolvedPath,
  reader: string,
  context: ToolContext
): Promise<void> {
  if (await cautionFor(file, context)) {
    throw new Refusal(
      `The user must agree before you see ${nameOf(file)}. Call ${reader} on it first, which asks them.`
    );
  }
}

/** Tests whether a file is named, also by a pattern, in a private cell or in one that may have written private data to it. */
export function privateFileTest(
  cells: readonly Cell[]
): (path: string) => boolean {
  const nameIn = (path: string): string => path.replace(/^.*[\\/]/s, '');
  const named = new Set(
    cells
      .filter(cell => cell.private || cell.derived)
      .flatMap(cell => stringsOf(realSource(cell)).map(nameIn))
  );
  const patterns = ignore({ allowRelativePaths: true }).add(
    [...named].filter(name => FILE_PATTERN.test(name))
  );
  return path => named.has(nameIn(path)) || patterns.ignores(nameIn(path));
}

/** The cells of the task's notebook. There are none once it is closed. */
export async function openCells(workspace: Workspace): Promise<Cell[]> {
  const notebook = await workspace.notebook().catch(() => undefined);
  return notebook?.cells() ?? [];
}
