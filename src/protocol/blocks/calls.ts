import { CellType } from '../../notebook/cell';
import { Block } from './fences';
import { withFix, wordsOf } from './fragments';
import { KnownCell, Placement } from './placement';

/** The first line of a block that replaces a cell, in any language's comment. */
const CELL_LINE = /^(?:#|\/\/|--|%|<!--)[ -]*cell(?: id)?:? +([\w-]+).*\n?/i;
const OTHER_TAGS: Record<string, string[]> = {
  python: ['py', 'python3', 'ipython', 'ipython3'],
  julia: ['jl']
};
/** The share of a failing cell's words that its correction keeps. */
const KEPT_BY_A_FIX = 0.6;

export interface Call {
  name: string;
  arguments: Record<string, unknown>;
}

/** What the blocks for one cell say. */
interface Text {
  type: CellType;
  source: string;
  replaces?: string;
}

/** The type of the cell that a block becomes. Undefined for one that is only shown. */
export function cellTypeOf(
  { tag }: Block,
  language: string,
  { use, codeWanted, targets }: Placement
): CellType | undefined {
  if (use === 'shown') {
    return undefined;
  }
  if (tag === '') {
    return codeWanted ? (targets[0]?.type ?? 'code') : undefined;
  }
  if (tag === language || OTHER_TAGS[language]?.includes(tag)) {
    return 'code';
  }
  const isMarkdown = tag === 'markdown' || tag === 'md';
  return isMarkdown && use !== 'scratch' ? 'markdown' : undefined;
}

/** The calls that a reply's blocks stand for. */
export function callsFor(
  blocks: readonly Block[],
  language: string,
  placement: Placement
): Call[] {
  const { done, failing, targets } = placement;
  const written = blocks.flatMap(block => {
    const type = cellTypeOf(block, language, placement);
    return type && !isQuoted(block.code, done)
      ? [textOf(block.code, type, placement)]
      : [];
  });
  // Models like to show the faulty code beside its correction.
  const old = [...failing, ...targets].map(({ source }) => source);
  const fresh = written.filter(({ source }) => !isQuoted(source, old));
  const texts: Text[] = [];
  (fresh.length > 0 ? fresh : written).forEach(text => add(texts, text));
  return texts.map(text => callFor(text, placement));
}

/** Models like to present one program in several blocks, which belong in one cell. */
function add(texts: Text[], text: Text): void {
  const last = texts.at(-1);
  const continues = !text.replaces || text.replaces === last?.replaces;
  if (last?.type === text.type && continues) {
    last.source += `\n\n${text.source}`;
  } else {
    texts.push(text);
  }
}

function textOf(code: string, type: CellType, placement: Placement): Text {
  const [line = '', id = ''] = CELL_LINE.exec(code) ?? [];
  if (placement.ids.includes(id)) {
    return { type, source: code.slice(line.length), replaces: id };
  }
  const { targets, failing } = placement;
  const [candidates, least] =
    targets.length > 0 ? [targets, 0] : [failing, KEPT_BY_A_FIX];
  const [best] = candidates
    .filter(cell => cell.type === type)
    .map(cell => ({ id: cell.id, kept: shareKept(cell, code) }))
    .filter(({ kept }) => kept >= least)
    .sort((a, b) => b.kept - a.kept);
  return { type, source: code, replaces: best?.id };
}

function callFor(
  { type, source, replaces }: Text,
  { use, after, failing, targets }: Placement
): Call {
  const run = use === 'run' && type === 'code';
  if (use === 'scratch') {
    return { name: 'execute_cell', arguments: { code: source, scratch: true } };
  }
  if (replaces) {
    const cell = [...targets, ...failing].find(({ id }) => id === replaces);
    const replace = cell ? withFix(cell, source) : source;
    const edit = { cell_id: replaces, replace, run };
    return { name: 'edit_cell', arguments: edit };
  }
  return run
    ? { name: 'execute_cell', arguments: { code: source, after } }
    : { name: 'insert_cell', arguments: { source, cell_type: type, after } };
}

function shareKept({ source }: KnownCell, code: string): number {
  const [before, after] = [wordsOf(source), new Set(wordsOf(code))];
  return before.filter(word => after.has(word)).length / (before.length || 1);
}

/** Whether a block has no line of code but those of some other code. */
function isQuoted(code: string, others: readonly string[]): boolean {
  const linesOf = (text: string): string[] =>
    text.split('\n').map(line => line.trim());
  const known = new Set(['', ...others.flatMap(linesOf)]);
  return linesOf(code).every(
    line => known.has(line) || (others.length > 0 && line.startsWith('#'))
  );
}
