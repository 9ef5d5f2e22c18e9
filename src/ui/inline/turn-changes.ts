import { StepChange } from '../../task/undo-facts';
import { Cell } from '../../notebook/cell';
import { CellChange } from '../../notebook/change';
import { Sketch } from './sketch';

/** All that a turn has done to one cell, up to the cell as it is now. */
export interface Changed extends Omit<Sketch, 'kind' | 'runs'> {
  kind: CellChange['kind'];
  cellId: string;
}

interface Place {
  anchor: string | null;
  gap: number;
}

/**
 * The net effect of some changes on one notebook, from the top down. A cell that is as it was is left out.
 * `path` is absent for the task's own notebook.
 */
export function netChanges(
  changes: readonly StepChange[],
  path: string | undefined,
  cells: readonly Cell[]
): Changed[] {
  const own = changes
    .filter(it => 'cellId' in it)
    .filter(it => it.notebook === path);
  const position = (id: string | null): number =>
    cells.findIndex(cell => cell.id === id);
  /** The nearest cell that is still there, at or above this one, and how many deleted cells away that is. */
  const standIn = (id: string | null, from = 0): Place => {
    if (id === null || position(id) >= 0) {
      return { anchor: id, gap: 0 };
    }
    const at = own.findLastIndex(
      it => it.kind === 'delete' && it.cellId === id
    );
    const deletion = at >= from ? own[at] : undefined;
    const above = standIn(
      deletion?.kind === 'delete' ? deletion.place : null,
      at + 1
    );
    return { ...above, gap: above.gap + 1 };
  };
  return [...new Set(own.map(({ cellId }) => cellId))]
    .flatMap(cellId => {
      const net = netOf(
        own.filter(it => it.cellId === cellId),
        cells[position(cellId)]
      );
      return net ? [{ ...net, cellId, ...standIn(cellId) }] : [];
    })
    .sort((a, b) => position(a.anchor) - position(b.anchor) || a.gap - b.gap);
}

function netOf(
  changes: readonly CellChange[],
  now: Cell | undefined
): Omit<Changed, 'cellId' | 'anchor'> | undefined {
  const first = changes.find(it => it.kind !== 'move');
  const did = (kind: CellChange['kind']): boolean =>
    changes.some(it => it.kind === kind);
  const before =
    first?.kind === 'insert' ? undefined : (first?.before ?? now?.source);
  if (!now) {
    return first && before?.trim() && did('delete')
      ? { kind: 'delete', cellType: first.cellType, before, after: '' }
      : undefined;
  }
  const edited = before !== now.source;
  if (now.private || !(edited || did('move'))) {
    return undefined;
  }
  const kind = !edited ? 'move' : before?.trim() ? 'edit' : 'insert';
  return { kind, cellType: now.type, before: before ?? '', after: now.source };
}
