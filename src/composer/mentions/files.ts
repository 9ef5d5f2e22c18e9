import { Attachment } from '../../task/attachment';
import { pathBelow, sizeText } from '../../tools/file-paths';
import { openCells } from '../../tools/read-approval';
import { notebookAsText } from '../../tools/read/stored-notebook';
import { cutMiddle, fitting } from '../../base/budget';
import { Refusal } from '../../base/errors';
import { Files, isNotebook, ResolvedPath } from '../../workspace/files';
import { Workspace } from '../../workspace/workspace';
import { Mention, MentionSource } from './mention';

const IMAGE = /\.(png|jpe?g|gif|webp|svg)$/i;
const TABLE = /\.(csv|tsv|tab|psv|dat|jsonl|ndjson)$/i;

/** The first rows of a table are enough, because code can load the rest. */
const TOKENS = { text: 3000, table: 400 };

/** Caches each folder's listing for as long as a menu is open. */
const listings = new WeakMap<AbortSignal, Map<string, Promise<Mention[]>>>();

/** Files and folders below the notebook's folder, or below the one that the query starts with. */
export const fileSource: MentionSource = {
  id: 'files',

  suggest(query, { workspace, signal }) {
    const folder = query.slice(0, query.lastIndexOf('/') + 1);
    const known = listings.get(signal) ?? new Map<string, Promise<Mention[]>>();
    const listing = known.get(folder) ?? mentionsIn(folder, workspace.files);
    listings.set(signal, known.set(folder, listing));
    return listing;
  },

  async read(path, { workspace, trans }) {
    const file = await workspace.files.resolve(path);
    if (file.kind === 'missing') {
      throw new Error(trans.__('%1 does not exist.', path));
    }
    return [await attachmentOf(file, workspace)];
  }
};

/** A path from the server root, as it is written from a notebook's folder. */
export function pathFrom(notebook: string, path: string): string {
  // The notebook's folder, without any drive name.
  const home = notebook
    .replace(/^[^/]*:/, '')
    .split('/')
    .slice(0, -1);
  const parts = path.split('/');
  const apart = home.findIndex((part, depth) => part !== parts[depth]);
  const shared = apart < 0 ? home.length : apart;
  const up = home.slice(shared).map(() => '..');
  return [...up, ...parts.slice(shared)].join('/') || '.';
}

async function mentionsIn(typed: string, files: Files): Promise<Mention[]> {
  let folder = await files.resolve(typed || '.');
  // "raw/" need not be a folder here: it may match the end of a longer path.
  if (folder.kind !== 'folder') {
    folder = await files.resolve('.');
  }
  const { entries } = await files.list(folder.path);
  return entries.map(({ path, size }) => {
    const key = pathBelow(folder, path);
    const label = typed.startsWith('./') ? `./${key}` : key;
    return size === null
      ? { key, kind: 'folder', label: `${label}/` }
      : { key, kind: 'file', label, detail: sizeText(size) };
  });
}

async function attachmentOf(
  file: ResolvedPath,
  workspace: Workspace
): Promise<Attachment> {
  const { files } = workspace;
  const { path, relative: label } = file;
  if (file.kind === 'folder') {
    const { entries } = await files.list(path);
    const paths = entries.map(entry => pathBelow(file, entry.path));
    const text = startOf(paths.join('\n'), TOKENS.table, 'list_files');
    return { kind: 'folder', label: `${label}/`, text: text || 'It is empty.' };
  }
  if (IMAGE.test(path)) {
    return { kind: 'image', label, image: await files.readImage(path) };
  }
  const text = await textOf(file, workspace).catch((error: unknown) => {
    // For a binary file such as a workbook, the refusal tells the model which tool reads it.
    if (error instanceof Refusal) {
      return error.message;
    }
    throw error;
  });
  return { kind: 'file', label, text: `[${sizeText(file.size)}]\n${text}` };
}

async function textOf(
  { path, relative }: ResolvedPath,
  workspace: Workspace
): Promise<string> {
  const { files } = workspace;
  if (isNotebook(path)) {
    const json = await files.read(path);
    const text = notebookAsText(relative, json, await openCells(workspace));
    return cutMiddle(text, TOKENS.text);
  }
  const { lines, more } = await files.readFrom(path, 1);
  return TABLE.test(path)
    ? startOf(lines.join('\n'), TOKENS.table, 'read_dataframe', more)
    : startOf(lines.join('\n'), TOKENS.text, 'read_file', more);
}

function startOf(
  text: string,
  tokens: number,
  tool: string,
  more = false
): string {
  const start = fitting(text, tokens);
  return more || start.length < text.length
    ? `${start.trimEnd()}\n[… it goes on; use ${tool} …]`
    : text;
}
