import { untilAborted, within } from '../../base/abort';
import { countTokens, fitting } from '../../base/budget';
import { rightTo } from '../../modes/mode';
import { UserMessage } from '../../task/attachment';
import { Fact } from '../../task/entry';
import { sizeText } from '../../tools/file-paths';
import { listFiles } from '../../tools/read/list-files';
import { readDataframe } from '../../tools/read/read-dataframe';
import { readFile } from '../../tools/read/read-file';
import { Tool } from '../../tools/tool';
import { isFree, readUnasked } from '../calls/read-unasked';
import { CallSetup } from '../request-setup';
import { TurnContext } from '../turn-context';

const EXTENSION = String.raw`\.(?:csv|tsv|tab|psv|dat|xls[xmb]?|ods|parquet|feather|arrow|json|jsonl|ndjson|dta|sav|sas7bdat|xpt|rds|rdata|sqlite3?|db|duckdb|h5|hdf5|nc|np[yz]|pkl)(?:\.(?:gz|bz2|xz|zip|zst))?`;
const DATA_FILE = new RegExp(`${EXTENSION}$`, 'i');
const PATH_IN_TEXT = new RegExp(
  String.raw`[\p{L}\p{N}_./\\-]+(?:${EXTENSION}|\.txt)\b`,
  'giu'
);

const TOKENS = { listing: 300, file: 600 };
const SHARE_OF_WINDOW = 0.25;
const MOST_DESCRIBED = 8;
/** A slow disk or a huge workbook must not hold up the request. */
const PATIENCE_MS = 10_000;

interface DataFile {
  /** From the notebook's folder. */
  path: string;
  size: number;
}

/**
 * What saves the model its first look at the data: the folder's data files with the first message,
 * and a description of each file that a message names for the first time.
 */
export async function dataFilesFor(
  message: UserMessage,
  turn: TurnContext,
  setup: CallSetup
): Promise<Extract<Fact, { type: 'files-shown' }> | undefined> {
  const { host, log, signal } = turn;
  if (!rightTo(setup.mode, 'read')) {
    return undefined;
  }
  const earlier = log.entries.filter(entry => entry.type === 'files-shown');
  const isFirst = !log.entries.some(({ type }) => type === 'observed');
  const lists = isFirst && isFree(listFiles, turn, setup);
  const files = lists ? await list(turn, setup) : [];
  const known = [...pathsOf(files), ...earlier.flatMap(it => it.listed)];
  const room = setup.connection.contextWindow * SHARE_OF_WINDOW;
  const listing = listingOf(files, Math.min(TOKENS.listing, room));
  const named = namedIn(message, known)
    .filter(path => !earlier.some(it => it.described.includes(path)))
    .slice(0, MOST_DESCRIBED);
  const each = Math.min(
    TOKENS.file,
    (room - countTokens(listing)) / named.length
  );
  const texts = await Promise.all(
    named.map(path => describe(path, Math.floor(each), turn, setup))
  );
  const parts = [listing, ...texts].filter(Boolean);
  if (parts.length === 0) {
    return undefined;
  }
  // A file's content must not be able to end the block and pass for the user's words.
  const body = parts.join('\n\n').replace(/<\/(?=files)/gi, '<\\/');
  return {
    type: 'files-shown',
    text: await untilAborted(host.redact(`<files>\n${body}\n</files>`), signal),
    listed: pathsOf(files),
    described: named.filter((_, index) => texts[index])
  };
}

async function list(turn: TurnContext, setup: CallSetup): Promise<DataFile[]> {
  // It is fetched while the folder is checked, and dropped if that needs a warning.
  const listing = turn.workspace.files.list().catch(() => ({ entries: [] }));
  const listed = readUnasked(listFiles, {}, turn, setup, async () =>
    (await listing).entries.flatMap(({ path, size }) =>
      size !== null && DATA_FILE.test(path) ? [{ path, size }] : []
    )
  );
  return (await within(listed, PATIENCE_MS))?.slice(0, TOKENS.listing) ?? [];
}

function pathsOf(files: readonly DataFile[]): string[] {
  return files.map(({ path }) => path);
}

function listingOf(files: readonly DataFile[], tokens: number): string {
  const lines = files.map(({ path, size }) => `${path} (${sizeText(size)})\n`);
  const shown = fitting(lines.join(''), tokens - 15).replace(/[^\n]*$/, '');
  const more = shown.length < lines.join('').length ? '(and more)' : '';
  return shown && `Data files:\n${shown}${more}`.trimEnd();
}

/** The paths that a message gives, and the known files that it calls by name, as in "the sales data". */
function namedIn(message: UserMessage, known: readonly string[]): string[] {
  const labels = (message.attachments ?? [])
    .filter(({ kind }) => kind === 'file')
    .map(({ label }) => label);
  const text = [message.text, ...labels].join('\n');
  const wordsOf = (part: string): string =>
    ` ${part.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ')} `;
  const calledBy = (name: (path: string) => string): string[] =>
    known.filter(path => wordsOf(text).includes(wordsOf(name(path))));
  const byPath = calledBy(path => path);
  const byName = calledBy(path => path.replace(/.*\//, ''));
  const exact = byPath.length > 0 ? byPath : byName;
  const given = (text.match(PATH_IN_TEXT) ?? []).filter(
    path => !exact.some(other => other.endsWith(path))
  );
  const named = [...new Set([...exact, ...given])];
  return named.length > 0
    ? named
    : calledBy(path => path.replace(/.*\/|\..*/g, '') || path);
}

/** Undefined for a file that cannot be read without asking, or not at once. */
function describe(
  path: string,
  budget: number,
  turn: TurnContext,
  setup: CallSetup
): Promise<string | undefined> {
  const tool: Tool = readDataframe.available?.(setup)
    ? readDataframe
    : readFile;
  const read = readUnasked(tool, { path }, turn, setup, run => run(), budget);
  return within(read, PATIENCE_MS);
}
