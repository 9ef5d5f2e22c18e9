import { z } from 'zod';
import { Refusal } from '../../base/errors';
import { Listing, ResolvedPath } from '../../workspace/files';
import { existingPath, nameOf, pathBelow, sizeText } from '../file-paths';
import { cautionFor } from '../read-approval';
import { defineTool } from '../tool';
import { countFitting, PAGE_MARGIN } from './line-page';

type Entry = Listing['entries'][number];

/** Subfolders are an extra, and are not worth a whole result's tokens. */
const TREE_TOKENS = 1200;
const byName = new Intl.Collator('en', { numeric: true }).compare;

export const listFiles = defineTool({
  name: 'list_files',
  description: 'List a folder.',
  schema: z.object({
    path: z.string().optional(),
    offset: z.int().min(0).optional()
  }),
  group: 'read',
  effect: 'read',
  async prepare({ path = '.', offset = 0 }, context) {
    const folder = await existingPath(path, context);
    if (folder.kind === 'file') {
      throw new Refusal(
        `${nameOf(folder)} is a file of ${sizeText(folder.size)}, not a folder.`
      );
    }
    return {
      title: folder.path
        ? context.trans.__('List %1', `${folder.path}/`)
        : context.trans.__('List files'),
      caution: await cautionFor(folder, context),
      run: async () => {
        const listing = await context.workspace.files.list(folder.path);
        const tokens = context.budget - PAGE_MARGIN;
        const rows = describe(folder, listing, offset, tokens);
        const head = `${nameOf(folder)}, without ignored files:`;
        return { text: [head, ...rows].join('\n') };
      }
    };
  }
});

function describe(
  folder: ResolvedPath,
  { entries, complete }: Listing,
  offset: number,
  tokens: number
): string[] {
  const row = ({ path, size }: Entry): string =>
    pathBelow(folder, path) + (size === null ? '/' : ` (${sizeText(size)})`);
  const top = entries.filter(({ path }) => !path.includes('/'));
  const rows = top.slice(offset).map(row);
  const count = countFitting(rows, tokens);
  const atLeast = !complete && top.length === entries.length;
  if (count < rows.length || atLeast) {
    const left = `${atLeast ? 'at least ' : ''}${rows.length - count} more`;
    const how = count < rows.length ? `offset=${offset + count}` : 'use code';
    return [...rows.slice(0, count), `[… ${left}; ${how} …]`];
  }
  if (offset > 0 || rows.length === 0) {
    return rows.length > 0 ? rows : ['(nothing)'];
  }
  const shown = withSubfolders(entries, Math.min(tokens, TREE_TOKENS), row);
  const filled = new Set(shown.map(({ path }) => parentOf(path)));
  const counts = groupByFolder(entries);
  return shown
    .sort((a, b) => byName(a.path, b.path))
    .map(entry => {
      const inside = counts.get(entry.path)?.length;
      return inside && !filled.has(entry.path)
        ? `${row(entry)} (${inside}${complete ? '' : '+'} inside)`
        : row(entry);
    });
}

/** The top level, and each folder below whose entries all fit, shallow ones first. */
function withSubfolders(
  entries: Entry[],
  tokens: number,
  row: (entry: Entry) => string
): Entry[] {
  const folders = groupByFolder(entries);
  const shown = [...(folders.get('') ?? [])];
  for (const { path } of shown) {
    const inside = folders.get(path) ?? [];
    const rows = inside.length > 0 ? [...shown, ...inside].map(row) : [];
    if (countFitting(rows, tokens) === rows.length) {
      shown.push(...inside);
    }
  }
  return shown;
}

function groupByFolder(entries: Entry[]): Map<string, Entry[]> {
  const folders = new Map<string, Entry[]>();
  for (const entry of entries) {
    const siblings = folders.get(parentOf(entry.path)) ?? [];
    siblings.push(entry);
    folders.set(parentOf(entry.path), siblings);
  }
  return folders;
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}
