import { countTokens, cutMiddle, fitting } from '../../base/budget';
import { Cell } from '../../notebook/cell';
import { shortIds } from '../../notebook/cell-ids';
import { isTable } from '../../notebook/variables';
import { cellExcerpt } from '../../describe/cell-text';
import { outline } from '../../describe/outline';
import { sizeText } from '../../tools/file-paths';

const LEAST_PER_CELL = 12;

/** A notebook and its kernel at one moment. */
export interface NotebookState {
  path: string;
  cells: readonly Cell[];
  activeCell: string | undefined;
  kernel: { name: string; state: string; process?: string };
  /** In bytes. It changes all the time, so only an overview gives it. */
  freeMemory?: number;
  /** Undefined if the kernel could not be asked. */
  variables: Record<string, string> | undefined;
  /** What is said of stale cells and missing names. Empty if there are none. */
  stale: string;
}

/** Leaves a margin for the estimate's error. */
export function overviewBudget(contextWindow: number): number {
  return Math.floor(Math.min(2000, contextWindow / 8) * 0.85);
}

/** What the first request may spend on a notebook that then needs no further reading. */
export function wholeNotebookBudget(contextWindow: number): number {
  return Math.floor(Math.min(8000, contextWindow / 8) * 0.9);
}

/** Every cell, if they fit `wholeBudget`. Else an outline and the cells that matter, within `budget`. */
export function overviewOf(
  state: NotebookState,
  budget: number,
  wholeBudget: number
): string {
  const { path, cells, kernel, stale } = state;
  const short = shortIds(cells);
  const active = state.activeCell
    ? `, active cell ${short(state.activeCell)}`
    : '';
  const memory = state.freeMemory
    ? `, ${sizeText(state.freeMemory)} of memory free`
    : '';
  const head = `<notebook>\n${path}: ${cells.length} cell${cells.length === 1 ? '' : 's'}${active}\n${kernelLine(kernel)}${memory}`;
  const variables = state.variables
    ? variableLines('Variables', state.variables, budget / 4) ||
      'Variables: none'
    : 'Variables: unavailable';
  const used = countTokens(`${head}\n${variables}\n${stale}\n</notebook>`);
  const body =
    allCells(cells, short, wholeBudget - used) ??
    outlined(state, short, budget - used);
  return [head, variables, body, stale, '</notebook>']
    .filter(Boolean)
    .join('\n');
}

export function kernelLine({ name, state }: NotebookState['kernel']): string {
  return state === 'none' ? 'Kernel: none' : `Kernel: ${name}, ${state}`;
}

/** The newest variables are last, and are the ones kept. Tables are kept before all others. */
export function variableLines(
  title: string,
  variables: Record<string, string>,
  tokens: number
): string {
  const all = Object.entries(variables).map(
    ([name, summary]) => `${name}: ${summary}`
  );
  const lines =
    countTokens(all.join('\n')) > tokens
      ? all.toSorted((a, b) => Number(isTable(a)) - Number(isTable(b)))
      : all;
  const fits = fitting(lines.join('\n'), Math.floor(tokens), 'end');
  const kept = lines.slice(lines.length - fits.split('\n').length);
  const shown = fits.startsWith(kept[0] ?? '') ? kept : kept.slice(1);
  const more = lines.length - shown.length;
  const note = more > 0 ? ` (${more} more in inspect_variables)` : '';
  return lines.length > 0 ? [`${title}${note}:`, ...shown].join('\n') : '';
}

function allCells(
  cells: readonly Cell[],
  short: (id: string) => string,
  room: number
): string | undefined {
  // This spares a large notebook the reading of its outputs.
  if (cells.length * LEAST_PER_CELL > room) {
    return undefined;
  }
  const parts: string[] = [];
  let left = room;
  for (const cell of cells) {
    const outputs = Math.floor(room / (cell.failed ? 6 : 12));
    const part = cellExcerpt(cell, short(cell.id), { source: room, outputs });
    left -= countTokens(part) + 1;
    if (left < 0) {
      return undefined;
    }
    parts.push(part);
  }
  return parts.join('\n');
}

function outlined(
  { cells, activeCell }: NotebookState,
  short: (id: string) => string,
  room: number
): string {
  const focus = Math.max(
    0,
    cells.findIndex(cell => cell.id === activeCell)
  );
  const failure = latestFailure(cells);
  const details = cells.flatMap((cell, index) => {
    const major = index === focus || cell === failure;
    if (!major && Math.abs(index - focus) > 1) {
      return [];
    }
    const source = Math.floor(room * (major ? 0.14 : 0.06));
    const outputs = Math.floor(room * (major ? 0.1 : 0.04));
    return [cellExcerpt(cell, short(cell.id), { source, outputs })];
  });
  const title = `Around the active cell${failure ? `, and the latest error (${short(failure.id)})` : ''}:`;
  const close = cutMiddle(
    [title, ...details].join('\n'),
    Math.floor(room * 0.7)
  );
  const lines = outline(cells, short, focus, room - countTokens(close) - 4);
  return `Outline:\n${lines}\n${close}`;
}

export function latestFailure(cells: readonly Cell[]): Cell | undefined {
  return cells
    .filter(cell => cell.failed)
    .sort((a, b) => (a.executionCount ?? 0) - (b.executionCount ?? 0))
    .at(-1);
}
