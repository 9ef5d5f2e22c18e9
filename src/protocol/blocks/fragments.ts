import { KnownCell } from './placement';

/** The share of their words that two statements have in common, if one is a version of the other. */
const ALIKE = 0.5;
const IMPORT = /^(import|from|library|using)\b/;

/**
 * A failing cell's new source. Asked for the whole cell, a small model often gives only the lines
 * that it mends, and the rest of the cell must not be lost.
 */
export function withFix(
  { source, failingLine }: KnownCell,
  fix: string
): string {
  const [old, fresh] = [statementsOf(source), statementsOf(fix)];
  const code = fresh.filter(isCode);
  if (failingLine === undefined) {
    return fix;
  }
  if (code.every(statement => IMPORT.test(statement))) {
    return `${fix}\n${source}`;
  }
  const at =
    statementsOf(source.split('\n', failingLine).join('\n')).length - 1;
  const failing = old[at] ?? '';
  const mended = code.findLast(statement => areAlike(statement, failing));
  if (mended === undefined) {
    return fix;
  }
  const margin = ' '.repeat(Math.max(0, indentOf(failing) - indentOf(mended)));
  const place = code.lastIndexOf(mended);
  const above = leftOut(old.slice(0, at).reverse(), code.slice(0, place));
  const below = leftOut(old.slice(at + 1), code.slice(place + 1));
  const lines = fix.replace(/^(?=.)/gm, margin);
  return [...above.reverse(), lines, ...below].join('\n');
}

/** Of the statements on one side of the failing one, nearest first, those that the fix does not cover. */
function leftOut(old: string[], fresh: readonly string[]): string[] {
  const code = old.filter(isCode);
  const isCovered = (statement: string): boolean =>
    fresh.some(other => areAlike(statement, other));
  if (fresh.length >= code.length || isCovered(code.at(-1) ?? '')) {
    return [];
  }
  const first = old.findIndex(each => isCode(each) && !isCovered(each));
  return old.slice(old.slice(0, first).findLastIndex(isCode) + 1);
}

/** Lines, joined for as long as a bracket is open. */
function statementsOf(source: string): string[] {
  const statements: string[] = [];
  let depth = 0;
  for (const line of source.split('\n')) {
    statements.push(depth > 0 ? `${statements.pop()}\n${line}` : line);
    const bare = line.replace(/"[^"]*"|'[^']*'|#.*/g, '');
    const opened = bare.split(/[([{]/).length - bare.split(/[)\]}]/).length;
    depth = Math.max(0, depth + opened);
  }
  return statements;
}

function isCode(statement: string): boolean {
  return !/^\s*(#|$)/.test(statement);
}

function indentOf(statement: string): number {
  return statement.search(/\S|$/);
}

export function wordsOf(code: string): string[] {
  return code.replace(/^\s*#.*/gm, '').match(/[\p{L}\p{N}_]+/gu) ?? [];
}

function areAlike(one: string, other: string): boolean {
  const [some, others] = [new Set(wordsOf(one)), new Set(wordsOf(other))];
  const shared = [...some].filter(word => others.has(word)).length;
  return (2 * shared) / (some.size + others.size) >= ALIKE;
}
