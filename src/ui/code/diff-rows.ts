import { diffArrays } from 'diff';

/**
 * Texts that differ in more lines than this are shown as fully replaced, since diffing is
 * quadratic.
 */
const MAX_EDIT_LENGTH = 1000;

/** `line` counts from 0: in the old text for a removed line, and otherwise in the new one. */
export type DiffRow =
  | { kind: 'added' | 'removed' | 'same'; line: number }
  | { kind: 'gap'; count: number };

function linesOf(text: string): string[] {
  return text ? text.split(/\r?\n/) : [];
}

/** `context` is the number of unchanged lines that stay visible on each side of a change. */
export function diffRows(
  before: string,
  after: string,
  context = 2
): DiffRow[] {
  const [old, next] = [linesOf(before), linesOf(after)];
  const parts = diffArrays(old, next, { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { count: old.length, removed: true, added: false },
    { count: next.length, removed: false, added: true }
  ];
  let [inOld, inNext] = [0, 0];
  return parts.flatMap(({ count, added, removed }, index) => {
    const kind = removed ? 'removed' : added ? 'added' : 'same';
    const start = removed ? inOld : inNext;
    inOld += added ? 0 : count;
    inNext += removed ? 0 : count;
    const rows = Array.from({ length: count }, (_, offset): DiffRow => ({
      kind,
      line: start + offset
    }));
    const head = index === 0 ? 0 : context;
    const gap = count - head - (index === parts.length - 1 ? 0 : context);
    return kind === 'same' && gap > 1
      ? rows.toSpliced(head, gap, { kind: 'gap', count: gap })
      : rows;
  });
}
