import { z } from 'zod';
import { Refusal } from '../../base/errors';
import { Notebook } from '../../workspace/workspace';
import { nameOf, sizeText } from '../file-paths';
import { ToolContext } from '../tool';
import { Place, tableFilesIn } from './table-files';

export const description = z.object({
  /** Its size, and its columns with their types. */
  table: z.string(),
  /** A heading, and a line for each column's values or each of a database's tables. */
  details: z.string().default(''),
  /** A heading, and CSV. */
  rows: z.string().default('')
});

const preview = description.extend({
  found: z.array(z.string()),
  doubts: z.array(z.string()),
  /** The file's titles, footnotes and labels, under headings. */
  quotes: z.string().default(''),
  code: z.string(),
  /** Otherwise the code opens a connection. */
  isFrame: z.boolean().default(true),
  /** Whether the kernel already has a variable of the wanted name. */
  replaces: z.boolean()
});

export type Description = z.infer<typeof description>;
export type Preview = z.infer<typeof preview> & { title: string };

interface Question {
  place: Place;
  format?: string;
  options?: Record<string, unknown>;
  variable?: string;
}

export interface Previews {
  /** A file's, or one for each group of files that have the same columns. */
  groups: [Preview, ...Preview[]];
  /** About the files that are in no group. */
  notes: string[];
}

const ofFolder = z.object({
  groups: z.array(preview.extend({ title: z.string() })),
  notes: z.array(z.string())
});

/** The kernel unpacks each file, and hands back bytes that are not plain UTF-8 for the companion to name. */
export function previewsOf(
  { place, ...choices }: Question,
  notebook: Notebook,
  context: ToolContext
): Promise<Previews> {
  const { absolute, relative, kind } = place.path;
  const polars = usesPolars(notebook) || undefined;
  const ask: Ask = (helper, more) =>
    notebook.kernel.call(
      helper,
      { absolute, relative, ...choices, polars, ...more },
      context.signal
    );
  return (kind === 'folder' ? previewFolder : previewFile)(place, ask, context);
}

type Ask = (helper: string, more?: object) => Promise<unknown>;

async function previewFile(
  { path }: Place,
  ask: Ask,
  { workspace }: ToolContext
): Promise<Previews> {
  let answer = await ask('tables.preview');
  const { data } = z.object({ undecoded: z.string() }).safeParse(answer);
  if (data) {
    const detected = await workspace.files.encodingOf(data.undecoded);
    if (!detected) {
      throw new Refusal(
        'This is a binary file, in no format that read_dataframe knows.'
      );
    }
    answer = await ask('tables.preview', { detected });
  }
  return {
    groups: [
      {
        ...preview.parse(answer),
        title: `${nameOf(path)}, ${sizeText(path.size)}`
      }
    ],
    notes: []
  };
}

async function previewFolder(
  place: Place,
  ask: Ask,
  context: ToolContext
): Promise<Previews> {
  const { notes, ...files } = await tableFilesIn(place, context);
  let answer = await ask('tables.folders.preview', files);
  const { data } = z
    .object({ undecoded: z.record(z.string(), z.string()) })
    .safeParse(answer);
  if (data) {
    const detected: Record<string, string | null> = {};
    for (const [name, bytes] of Object.entries(data.undecoded)) {
      detected[name] = await context.workspace.files.encodingOf(bytes);
    }
    answer = await ask('tables.folders.preview', { ...files, detected });
  }
  const found = ofFolder.parse(answer);
  const allNotes = [...notes, ...found.notes];
  const [first, ...others] = found.groups;
  if (!first) {
    throw new Refusal(['No table could be read.', ...allNotes].join('\n'));
  }
  return { groups: [first, ...others], notes: allNotes };
}

/** By the cells and not the kernel, which may not have run them yet. */
function usesPolars(notebook: Notebook): boolean {
  const code = notebook
    .cells()
    .flatMap(cell => (cell.type === 'code' ? cell.source : []))
    .join('\n');
  const uses = (pattern: RegExp): number => code.match(pattern)?.length ?? 0;
  const imported = uses(/^\s*(?:import|from) .*\bpolars\b/gm);
  const pandas = uses(/^\s*(?:import|from) .*\bpandas\b|\bpd\.\w/gm);
  return imported > 0 && imported + uses(/\bpl\.\w/g) > pandas;
}
