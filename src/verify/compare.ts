import { diffArrays } from 'diff';
import { Output } from '../notebook/output';
import { Line, lineOf, sameLine } from './noise';
import { Draw, sameImage } from './pixels';
import { Difference, DiffLine } from './report';
import { Shown, shownBy, TextKind } from './shown';

/** How much of a cell's difference is kept. */
const KEPT = { lines: 200, columns: 400, images: 4, context: 2 };
const ABRIDGED = { lines: 16, change: 5 };
/** Outputs that differ in more lines are shown as replaced whole, since the search is quadratic. */
const MAX_EDIT_LENGTH = 400;
const GAP: DiffLine = { kind: 'gap' };

/** How a new run's outputs differ from the stored ones, if they do. `cut`: they lack their end. */
export async function compare(
  stored: readonly Output[],
  fresh: readonly Output[],
  draw: Draw,
  cut = false
): Promise<Difference | undefined> {
  const [before, after] = [shownBy(stored), shownBy(fresh)];
  const lines = comparedKinds(before, after).flatMap(kind => {
    const end = cut ? Math.max(0, after[kind].length - 1) : undefined;
    return diffLines(before[kind].slice(0, end), after[kind].slice(0, end));
  });
  const images = await diffImages(before, after, draw, cut);
  return lines.length + images.length > 0 ? { lines, images } : undefined;
}

/** Python warns once in a session, so a cell that was run twice has lost its warnings. */
export function comparedKinds(before: Shown, after: Shown): TextKind[] {
  const bothWarn = before.warnings.length > 0 && after.warnings.length > 0;
  return bothWarn
    ? ['stdout', 'stderr', 'warnings', 'displays']
    : ['stdout', 'stderr', 'displays'];
}

function diffLines(before: string[], after: string[]): DiffLine[] {
  const first = firstChange(before, after);
  if (first === undefined) {
    return [];
  }
  const from = Math.max(0, first - KEPT.context);
  const read = (texts: string[]): Line[] =>
    texts.slice(from, from + 10 * MAX_EDIT_LENGTH).map(lineOf);
  const [old, next] = [read(before), read(after)];
  const parts = diffArrays(old, next, {
    comparator: sameLine,
    maxEditLength: MAX_EDIT_LENGTH
  }) ?? [
    { value: old, removed: true, added: false },
    { value: next, removed: false, added: true }
  ];
  const column = firstColumn(before[first] ?? '', after[first] ?? '');
  const lines = parts.flatMap(({ value, added, removed }, index) => {
    const kind = removed ? 'removed' : added ? 'added' : 'same';
    const rows = value.map(({ text }): DiffLine => ({
      kind,
      text: excerpt(text, column)
    }));
    return kind === 'same'
      ? shorten(rows, KEPT.context, index < parts.length - 1 ? KEPT.context : 0)
      : shorten(rows, KEPT.lines / 4, 0);
  });
  return [...(from > 0 ? [GAP] : []), ...shorten(lines, KEPT.lines, 0)];
}

export function firstChange(
  before: string[],
  after: string[]
): number | undefined {
  const index = before.findIndex((old, at) => {
    const next = after[at];
    return (
      next === undefined ||
      (old !== next && !sameLine(lineOf(old), lineOf(next)))
    );
  });
  if (index >= 0) {
    return index;
  }
  return after.length > before.length ? before.length : undefined;
}

function firstColumn(a: string, b: string): number {
  let column = 0;
  while (column < a.length && a[column] === b[column]) {
    column++;
  }
  return column;
}

/** The part of a long line around a column. */
function excerpt(text: string, column: number): string {
  const last = text.length - KEPT.columns;
  const start = Math.max(0, Math.min(column - KEPT.columns / 2, last));
  const part = text
    .slice(start, start + KEPT.columns)
    .replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  return (start > 0 ? '…' : '') + part + (start < last ? '…' : '');
}

function shorten(lines: DiffLine[], head: number, tail: number): DiffLine[] {
  const gap = lines.length - head - tail;
  return gap > 1 ? lines.toSpliced(head, gap, GAP) : lines;
}

/** The start of a difference: a few lines of each change, with less around them. */
export function abridged(lines: readonly DiffLine[]): DiffLine[] {
  const isChange = (at: number): boolean =>
    ['added', 'removed'].includes(lines[at]?.kind ?? '');
  let alike = 0;
  const kept = lines.flatMap((line, at) => {
    alike = line.kind === lines[at - 1]?.kind ? alike + 1 : 1;
    const stays = isChange(at)
      ? alike <= ABRIDGED.change
      : isChange(at - 1) || isChange(at + 1);
    return stays ? line : GAP;
  });
  const joined = kept.filter(
    (line, at) => line.kind !== 'gap' || kept[at - 1]?.kind !== 'gap'
  );
  return shorten(joined, ABRIDGED.lines, 0);
}

async function diffImages(
  { images: old }: Shown,
  { images: next }: Shown,
  draw: Draw,
  cut: boolean
): Promise<Difference['images']> {
  const pairs: Difference['images'] = [];
  const count = cut ? next.length : Math.max(old.length, next.length);
  for (let index = 0; index < count && pairs.length < KEPT.images; index++) {
    const [before, after] = [old[index], next[index]];
    if (!(before && after && (await sameImage(before, after, draw)))) {
      pairs.push({ before, after });
    }
  }
  return pairs;
}
