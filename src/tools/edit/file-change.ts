import { Refusal } from '../../base/errors';
import {
  asRead,
  isNotebook,
  ResolvedPath,
  staleFile
} from '../../workspace/files';
import { fingerprint } from '../../base/fingerprint';
import { rightTo } from '../../modes/mode';
import { nameOf } from '../file-paths';
import { Proposal, ToolConditions, ToolContext } from '../tool';
import { suspectLoss } from './suspect-loss';

/** A pattern without alternatives that ends as the name of a notebook does. */
const ONLY_NOTEBOOKS = /^[^|]*\.ipynb\$$/;

/** False in a mode that may edit only notebooks, all of which the file tools refuse. */
export function mayEditFiles({ mode }: Pick<ToolConditions, 'mode'>): boolean {
  return !ONLY_NOTEBOOKS.test(rightTo(mode, 'edit')?.fileRegex ?? '');
}

export function refuseNotebook(file: ResolvedPath): void {
  if (isNotebook(file.path)) {
    throw new Refusal(
      `${nameOf(file)} is a notebook, which file tools do not write. Use the cell tools (insert_cell, edit_cell), or create_notebook for a new one.`
    );
  }
}

/** The file's text, unless it has changed since the model last read or wrote it. */
export async function unchangedText(
  file: ResolvedPath,
  { workspace, seen }: ToolContext
): Promise<string> {
  const text = await workspace.files.read(file.path);
  const known = seen.files.get(file.path);
  if (known !== undefined && known !== fingerprint(text)) {
    throw staleFile(nameOf(file), text);
  }
  return text;
}

interface FileEdit {
  before: string | null;
  after: string;
  /** Whether the model knows all of `after`, so that it may later replace the file whole. */
  known: boolean;
  /** What the result says after the file's name. */
  report: string;
}

export function proposeFileChange(
  file: ResolvedPath,
  { before, after, known, report }: FileEdit,
  { trans }: ToolContext
): Proposal {
  const { path } = file;
  const loss = before ? suspectLoss(before, after, trans) : undefined;
  return {
    title:
      before === null ? trans.__('Create %1', path) : trans.__('Edit %1', path),
    changes: [{ kind: 'file', path, before, after }],
    caution: file.protected
      ? trans.__('%1 controls how Sidecell behaves.', path)
      : loss?.caution,
    run: async () => ({
      text: `${before === null ? 'Created' : 'Changed'} ${nameOf(file)}${report}`,
      files: known
        ? {
            [path]: fingerprint(asRead(after))
          }
        : undefined
    })
  };
}
