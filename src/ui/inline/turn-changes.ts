import { StepChange } from '../../task/undo-facts';
import { Cell } from '../../workspace/cell';
import { CellChange } from '../../workspace/change';
import { Sketch } from './sketch';

/** All that a turn has done to one cell, up to the cell as it is now. */
export interface Changed extends Omit<Sketch, 'kind' | 'runs'> {
  kind: CellChange['kind'];
  cellId: string;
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
  /** The nearest cell that is still there, at or above where this one was. */
  const standIn = (id: string | null, before: number): string | null => {
    const at = own.findLastIndex(
      (it, index) => index >= before && it.kind === 'delete' && it.cellId === id
    );
    const deletion = own[at];
    if (id === null || position(id) >= 0) {
      return id;
    }
    return deletion?.kind === 'delete' ? standIn(deletion.place, at + 1) : null;
  };
  return [...new Set(own.map(({ cellId }) => cellId))]
    .flatMap(cellId => {
      const net = netOf(
        own.filter(it => it.cellId === cellId),
        cells[position(cellId)]
      );
      return net ? [{ ...net, cellId, anchor: standIn(cellId, 0) }] : [];
    })
    .sort(
      (a, b) =>
        position(a.anchor) - position(b.anchor) ||
        Number(a.kind === 'delete') - Number(b.kind === 'delete')
    );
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
