import { z } from 'zod';
import { cutMiddle } from '../../base/budget';
import { Refusal } from '../../base/errors';
import {
  isNotebook,
  ResolvedPath,
  WHOLE_FILE_LIMIT
} from '../../workspace/files';
import { fingerprint } from '../../base/fingerprint';
import { maskSecrets } from '../../privacy/secrets';
import { existingFile, nameOf, sizeText } from '../file-paths';
import { cautionFor, openCells } from '../read-approval';
import { defineTool, ToolContext, ToolResult } from '../tool';
import { definitionsIn } from './definitions';
import { countFitting, PAGE_MARGIN } from './line-page';
import { notebookAsText } from './stored-notebook';

/** Of a result that is cut, the share that shows how the text ends. */
const END_SHARE = 0.1;
const UTF_8 = 'utf-8';

/** Inclusive, and counted from 1. */
interface Range {
  first: number;
  last: number;
}

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read or outline a text file.',
  schema: z.object({
    path: z.string(),
    // Models also send a number, or a list of two.
    lines: z.coerce.string().describe('e.g. 10-80').optional(),
    outline: z.boolean().optional()
  }),
  group: 'read',
  effect: 'read',
  async prepare({ path, lines, outline }, context) {
    const range = parseRange(lines);
    const file = await existingFile(path, context);
    const isHuge = file.size > WHOLE_FILE_LIMIT && !isNotebook(file.path);
    if (isHuge && outline) {
      throw new Refusal(
        `${nameOf(file)} is too large to outline. Use search_files.`
      );
    }
    const read = isHuge ? readHuge : outline ? readOutline : readWhole;
    return {
      title: context.trans.__('Read %1', file.path),
      caution: await cautionFor(file, context),
      run: () => read(file, range, context)
    };
  }
});

function parseRange(given: string | undefined): Range {
  const [match, from, to] =
    /^\[?(\d*)(?:(?:[-–:,]|\.\.)(\d*))?\]?$/.exec(
      (given ?? '').replace(/\s/g, '')
    ) ?? [];
  const first = Math.max(1, Number(from));
  const last = to ? Number(to) : Infinity;
  if (match === undefined || last < first) {
    throw new Refusal(
      '`lines` must be one range, such as "10-80", or "10-" for the rest.'
    );
  }
  return { first, last };
}

async function load(
  file: ResolvedPath,
  { workspace }: ToolContext
): Promise<{ text: string; lines: string[] }> {
  const text = await workspace.files.read(file.path);
  const shown = isNotebook(file.path)
    ? notebookAsText(nameOf(file), text, await openCells(workspace))
    : maskSecrets(text);
  return { text, lines: shown ? shown.replace(/\n$/, '').split('\n') : [] };
}

async function readWhole(
  file: ResolvedPath,
  { first, last }: Range,
  context: ToolContext
): Promise<ToolResult> {
  const { text, lines } = await load(file, context);
  const files = { [file.path]: fingerprint(text) };
  if (lines.length === 0) {
    return { text: `${nameOf(file)} is empty.`, files };
  }
  if (first > lines.length) {
    throw new Refusal(`${nameOf(file)} ends at line ${lines.length}.`);
  }
  const wanted = lines.slice(first - 1, last);
  const { encoding } = isNotebook(file.path)
    ? { encoding: UTF_8 }
    : await context.workspace.files.readFrom(file.path, 1);
  const head = `${nameOf(file)}${savedAs(encoding)}, lines ${first}-${first + wanted.length - 1} of ${lines.length}:`;
  const body = fitLines(wanted, first, context.budget - PAGE_MARGIN);
  return { text: [head, ...body].join('\n'), files };
}

/** Code that opens the file needs to know any other encoding, and a guessed one may be wrong. */
function savedAs(encoding: string): string {
  return encoding === UTF_8 ? '' : `, read as ${encoding}`;
}

/** All the lines, or their start and their end around a note on how to read the others. */
function fitLines(lines: string[], first: number, tokens: number): string[] {
  if (countFitting(lines, tokens) === lines.length) {
    return lines;
  }
  const start = firstLines(lines, tokens * (1 - END_SHARE));
  const rest = lines.slice(start.length);
  const left =
    rest.length - countFitting(rest.toReversed(), tokens * END_SHARE);
  const from = first + start.length;
  const note = `[… ${left} lines left out; read_file lines="${from}-${from + left - 1}" …]`;
  return [...start, ...(left > 0 ? [note] : []), ...rest.slice(left)];
}

/** At least one line, cut if need be, so that paging always gets on. */
function firstLines(lines: string[], tokens: number): string[] {
  const count = countFitting(lines, tokens);
  const advice = (): string => 'use code to see all of this line';
  return count > 0
    ? lines.slice(0, count)
    : [cutMiddle(lines[0] ?? '', tokens, advice)];
}

async function readHuge(
  file: ResolvedPath,
  { first, last }: Range,
  { workspace, budget }: ToolContext
): Promise<ToolResult> {
  const { lines, more, encoding } = await workspace.files.readFrom(
    file.path,
    first
  );
  if (lines.length === 0) {
    throw new Refusal(`${nameOf(file)} ends before line ${first}.`);
  }
  const wanted = lines.slice(0, last - first + 1);
  const shown = firstLines(wanted, budget - PAGE_MARGIN);
  const next = first + shown.length;
  const head = `${nameOf(file)}, ${sizeText(file.size)}${savedAs(encoding)}, lines ${first}-${next - 1}:`;
  const foot =
    more || shown.length < lines.length
      ? `[… the file goes on; read_file lines="${next}-" …]`
      : '[End of the file]';
  return { text: [head, ...shown, foot].join('\n') };
}

async function readOutline(
  file: ResolvedPath,
  { first, last }: Range,
  context: ToolContext
): Promise<ToolResult> {
  const { lines } = await load(file, context);
  const found = definitionsIn(file.path, lines)?.filter(
    ({ line }) => first <= line && line <= last
  );
  if (!found) {
    throw new Refusal(
      `There is no outline for the type of ${nameOf(file)}. Read its lines.`
    );
  }
  const rows = found.map(({ line, text }) => `${line}: ${text}`);
  const count = countFitting(rows, context.budget - PAGE_MARGIN);
  const next = found[count];
  const head = `${nameOf(file)} has ${lines.length} lines. ${rows.length ? 'Outline by line:' : 'No definitions were found.'}`;
  const foot = next
    ? [`[… ${rows.length - count} more; outline with lines="${next.line}-" …]`]
    : [];
  return { text: [head, ...rows.slice(0, count), ...foot].join('\n') };
}
