import {
  CellChange,
  CellWrite,
  reordered,
  WholeCell
} from '../notebook/change';
import { NotebookCopy } from './notebook-copy';

/** One write, with the change that the log keeps of it. Outputs are logged as a run instead. */
export interface Write {
  write: CellWrite;
  change?: CellChange;
}

/** The writes that turn a notebook into its copy. Deletions come late, so that it is never empty. */
export function writesFor(copy: NotebookCopy): Write[] {
  const { path: notebook, present, cells } = copy;
  const before = new Map(present.map(cell => [cell.id, cell]));
  const wanted = new Set(cells.map(cell => cell.id));
  const writes: Write[] = [];
  let order = present.map(cell => cell.id);
  const above = (id: string): string | null =>
    order[order.indexOf(id) - 1] ?? null;
  const on = (cell: WholeCell): OnCell => ({
    notebook,
    cellId: cell.id,
    cellType: cell.cell_type
  });
  const add = (change: CellChange, write: CellWrite = change): void => {
    writes.push({ write, change });
    order = reordered(order, change);
  };
  cells.forEach((cell, index) => {
    const { id, source } = cell;
    const place = cells[index - 1]?.id ?? null;
    if (!before.has(id)) {
      add(
        { kind: 'insert', ...on(cell), place, after: source },
        { kind: 'restore', cellId: id, place, cell }
      );
    } else if (copy.placed.has(id) && above(id) !== place) {
      add({ kind: 'move', ...on(cell), before: above(id), after: place });
    }
  });
  for (const cell of present.filter(({ id }) => !wanted.has(id))) {
    const place = above(cell.id);
    add({ kind: 'delete', ...on(cell), place, before: cell.source });
  }
  for (const cell of cells) {
    const old = before.get(cell.id) ?? cell;
    if (old.source !== cell.source) {
      add({ kind: 'edit', ...on(old), before: old.source, after: cell.source });
    }
    if (old !== cell && runOf(old) !== runOf(cell)) {
      writes.push({ write: { kind: 'outputs', cellId: cell.id, cell } });
    }
  }
  return writes;
}

type OnCell = Pick<CellChange, 'notebook' | 'cellId' | 'cellType'>;

function runOf({ outputs, execution_count }: WholeCell): string {
  return JSON.stringify([outputs, execution_count]);
}
