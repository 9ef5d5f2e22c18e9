import { Cell } from '../notebook/cell';
import { CellChange, Change, isCellChange } from '../notebook/change';
import { fingerprint } from '../base/fingerprint';
import { TaskEntry } from './entry';
import { Seen } from './seen';

/**
 * The changes that bring a notebook up to its log, as after a crash before saving.
 * A cell that the user is known to have changed since the agent did is left alone.
 */
export function lostChanges(
  logged: readonly TaskEntry[],
  cells: readonly Cell[]
): CellChange[] {
  const entries = withLastCallApplied(logged);
  const seen = new Seen(entries);
  const byCell = new Map<string, CellChange[]>();
  for (const change of appliedChanges(entries)) {
    byCell.set(change.cellId, [...(byCell.get(change.cellId) ?? []), change]);
  }
  const present = new Set(cells.map(cell => cell.id));
  const lost: CellChange[] = [];
  let place: string | null = null;
  for (const id of seen.order) {
    const changes = byCell.get(id) ?? [];
    const cell = changes.length
      ? cells.find(other => other.id === id)
      : undefined;
    const found = lostOfCell(changes, cell, place, cells, seen);
    lost.push(...found);
    place = present.has(id) || found.length > 0 ? id : place;
  }
  const deletions = cells.flatMap(cell => {
    const last = byCell.get(cell.id)?.at(-1);
    const lacks = last?.kind === 'delete' && last.before === cell.source;
    return lacks && !seen.order.includes(cell.id) ? [last] : [];
  });
  return [...lost, ...deletions];
}

/** A call writes its changes before it runs anything, so one that was cut off counts as having made them. */
function withLastCallApplied(
  entries: readonly TaskEntry[]
): readonly TaskEntry[] {
  const position = entries.findLastIndex(({ type }) =>
    ['tool-started', 'observed', 'reverted'].includes(type)
  );
  const start = entries[position];
  const end = entries
    .slice(position)
    .find(entry => entry.type === 'tool-ended');
  if (start?.type !== 'tool-started' || (end && end.status !== 'unknown')) {
    return entries;
  }
  const marks = start.changes.flatMap(change =>
    change.kind === 'insert' || change.kind === 'edit'
      ? {
          notebook: change.notebook,
          id: change.cellId,
          source: fingerprint(change.after),
          run: ''
        }
      : []
  );
  return [
    ...entries.slice(0, position + 1),
    {
      ...start,
      type: 'tool-ended',
      status: 'ok',
      text: '',
      applied: true,
      marks
    }
  ];
}

function appliedChanges(entries: readonly TaskEntry[]): CellChange[] {
  const applied: Change[] = [];
  let pending: Change[] = [];
  // An undo has settled, with the user, what becomes of all before it.
  const undo = entries.findLastIndex(({ type }) => type === 'reverted');
  for (const entry of entries.slice(undo + 1)) {
    if (entry.type === 'tool-started') {
      pending = entry.changes;
    } else if (entry.type === 'tool-ended' && entry.applied) {
      applied.push(...pending);
      pending = [];
    }
  }
  return applied.filter(isCellChange).filter(change => !change.notebook);
}

function lostOfCell(
  changes: readonly CellChange[],
  cell: Cell | undefined,
  place: string | null,
  cells: readonly Cell[],
  seen: Seen
): CellChange[] {
  const writes = changes.filter(
    change => change.kind === 'insert' || change.kind === 'edit'
  );
  const last = writes.at(-1);
  const lost: CellChange[] = [];
  if (
    last &&
    seen.mark({ id: last.cellId })?.source === fingerprint(last.after)
  ) {
    const { cellId, cellType, after } = last;
    const isCopy = (other: Cell): boolean =>
      other.source === after && other.type === cellType;
    if (!cell && !cells.some(isCopy)) {
      const { metadata } = writes.find(it => it.kind === 'insert') ?? {};
      lost.push({ kind: 'insert', cellId, cellType, place, after, metadata });
    } else if (cell && cell.source !== after && wasOnce(cell.source, writes)) {
      lost.push({ kind: 'edit', cellId, cellType, before: cell.source, after });
    }
  }
  const move = changes.findLast(change => change.kind === 'move');
  if (move && cell && isOutOfOrder(cell.id, cells, seen)) {
    lost.push({ ...move, after: place });
  }
  return lost;
}

/** Whether another cell is above this one than the log says, among those that both know. */
function isOutOfOrder(id: string, cells: readonly Cell[], seen: Seen): boolean {
  const above = (order: string[], others: string[]): string | undefined =>
    order.slice(0, order.indexOf(id)).findLast(other => others.includes(other));
  const now = cells.map(cell => cell.id);
  return above(now, seen.order) !== above(seen.order, now);
}

function wasOnce(source: string, writes: readonly CellChange[]): boolean {
  return writes.some(write => write.kind === 'edit' && write.before === source);
}
