import { countTokens } from '../base/budget';
import { Cell } from '../notebook/cell';
import { outlineLine } from './cell-text';

const GAP_TOKENS = 16;
const NEAR = 5;
const AT_EITHER_END = 3;

/**
 * One line a cell, within a budget. Where not all fit, it keeps the cells near `focus`,
 * both ends, failures and headings, and says how to page to the rest.
 */
export function outline(
  cells: readonly Cell[],
  short: (id: string) => string,
  focus: number,
  tokens: number
): string {
  const lines = new Map<number, string>();
  let left = tokens - GAP_TOKENS;
  for (const index of byImportance(cells, focus)) {
    const cell = cells[index];
    if (!cell || lines.has(index)) {
      continue;
    }
    const line = outlineLine(cell, short(cell.id));
    const neighbours = [index - 1, index + 1].filter(
      other => lines.has(other) || !cells[other]
    );
    // A line splits a gap, shortens it or closes it.
    left -= countTokens(line) + 1 + GAP_TOKENS * (1 - neighbours.length);
    if (left < 0) {
      break;
    }
    lines.set(index, line);
  }
  return withGaps(lines, cells.length);
}

function* byImportance(
  cells: readonly Cell[],
  focus: number
): Generator<number> {
  const around = function* (reach: number): Generator<number> {
    for (let distance = 0; distance <= reach; distance++) {
      yield focus + distance;
      yield focus - distance;
    }
  };
  const matching = function* (
    test: (cell: Cell) => boolean
  ): Generator<number> {
    for (const index of around(cells.length)) {
      const cell = cells[index];
      if (cell && test(cell)) {
        yield index;
      }
    }
  };
  yield* around(NEAR);
  for (let index = 0; index < AT_EITHER_END; index++) {
    yield index;
    yield cells.length - 1 - index;
  }
  yield* matching(cell => cell.failed);
  yield* matching(
    cell => cell.type === 'markdown' && /^\s*#{1,2} /.test(cell.source)
  );
  yield* around(cells.length);
}

function withGaps(lines: Map<number, string>, count: number): string {
  const text: string[] = [];
  let next = 0;
  for (const index of [...lines.keys(), count].sort((a, b) => a - b)) {
    if (index > next) {
      text.push(`… ${index - next} more: read_notebook offset=${next}`);
    }
    text.push(lines.get(index) ?? '');
    next = index + 1;
  }
  return text.join('\n').trimEnd();
}
