import ignore from 'ignore';
import { Refusal } from '../../base/errors';
import { Listing, ResolvedPath } from '../../workspace/files';
import { existingPath, nameOf } from '../file-paths';
import { openCells, privateFileTest } from '../read-approval';
import { ToolContext } from '../tool';

const WILDCARD = /[*?[]/;
const TABLE =
  /\.(?:csv|tsv|tab|psv|dat|xls[xmb]?|ods|parquet|feather|arrow|jsonl?|ndjson|dta|sav|sas7bdat|xpt|sqlite3?|db|duckdb|zip)(?:\.(?:gz|bz2|xz|zst))?$/i;
/** Dot-files, and the locks that Excel puts beside an open workbook. */
const HIDDEN = /(?:^|\/)(?:\.|~\$)|\.ipynb\b/i;

/** What the kernel examines at once. It samples a large file, which so counts as a small one. */
const MOST = { files: 200, bytes: 12 * 2 ** 20, bytesEach: 2 ** 20 };
const SAMPLED_FROM = 4 * 2 ** 20;

/** A file, or the files of a folder that a pattern may narrow. */
export interface Place {
  path: ResolvedPath;
  pattern?: string;
}

/** Paths are from the folder. */
interface TableFiles {
  names: string[];
  unexamined: string[];
  notes: string[];
}

export async function placeOf(
  given: string,
  context: ToolContext
): Promise<Place> {
  const parts = given.split(/[\\/]/);
  const at = parts.findIndex(part => WILDCARD.test(part));
  // A file's own name may hold brackets, and Windows refuses to resolve a star.
  const literal =
    at >= 0 && (await context.workspace.files.resolve(given).catch(() => null));
  if (at < 0 || (literal && literal.kind !== 'missing')) {
    return { path: await existingPath(given, context) };
  }
  const path = await existingPath(parts.slice(0, at).join('/') || '.', context);
  if (path.kind !== 'folder') {
    throw new Refusal(`${nameOf(path)} is not a folder.`);
  }
  return { path, pattern: parts.slice(at).join('/') };
}

/** A file that the user would be asked about by itself is left out. */
export async function tableFilesIn(
  place: Place,
  { workspace }: ToolContext
): Promise<TableFiles> {
  const { path: folder } = place;
  const listing = await workspace.files.list(folder.path);
  const matches = matching(listing, place);
  const isPrivate = privateFileTest(await openCells(workspace));
  const open = matches.filter(({ path }) => !isPrivate(path));
  const chosen = spread(open);
  const resolved = await Promise.all(
    chosen.map(name => workspace.files.resolve(`${folder.relative}/${name}`))
  );
  const names = chosen.filter((_, at) => isWithin(resolved[at], folder));
  const unexamined = pathsOf(open).filter(name => !chosen.includes(name));
  const withheld = matches.length - names.length - unexamined.length;
  const notes = [
    withheld > 0 &&
      `Files left out, since the user must agree to each: ${withheld}. Give one's own path to ask.`,
    !listing.complete && 'The folder is too large to list to its end.'
  ];
  return { names, unexamined, notes: notes.filter(note => note !== false) };
}

type Entries = Listing['entries'];

function pathsOf(entries: Entries): string[] {
  return entries.map(({ path }) => path);
}

function matching({ entries }: Listing, { path, pattern }: Place): Entries {
  const glob = ignore().add(`/${pattern ?? '*'}`);
  // A pattern that states the ending, such as *.txt, says that these files are tables.
  const statesEnding = /\.\w+$/.test(pattern ?? '');
  const found = entries.filter(
    entry =>
      entry.size !== null &&
      !HIDDEN.test(entry.path) &&
      (statesEnding || TABLE.test(entry.path)) &&
      glob.ignores(entry.path)
  );
  if (found.length === 0) {
    const what = pattern
      ? `Nothing matches ${pattern}`
      : 'No file has the ending of a table';
    throw new Refusal(
      `${what} in ${nameOf(path)}. Use list_files, or a pattern such as *.txt.`
    );
  }
  return found;
}

/** As many as can be examined, taken evenly, since a layout often changes over the years. */
function spread(entries: Entries): string[] {
  const bytes = entries.reduce(
    (sum, { size }) =>
      sum + ((size ?? 0) > SAMPLED_FROM ? MOST.bytesEach : (size ?? 0)),
    0
  );
  const share = Math.min(1, MOST.files / entries.length, MOST.bytes / bytes);
  const count = Math.min(
    entries.length,
    Math.max(2, Math.floor(entries.length * share))
  );
  const step = (entries.length - 1) / Math.max(1, count - 1);
  const places = new Set(
    Array.from({ length: count }, (_, at) => Math.round(at * step))
  );
  return pathsOf(entries.filter((_, at) => places.has(at)));
}

/** A link may lead out of the project, or out of the folder that the user has approved. */
function isWithin(
  file: ResolvedPath | undefined,
  folder: ResolvedPath
): boolean {
  const isBelow =
    folder.path === '' || file?.path.startsWith(`${folder.path}/`);
  return Boolean(file?.inProject || (!folder.inProject && isBelow));
}
