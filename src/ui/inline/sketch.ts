import { ToolCall } from '../../task/message';
import { Preview } from '../../tools/tool';
import { Notebook } from '../../workspace/workspace';
import { CellType } from '../../notebook/cell';
import { CellChange, isCellChange } from '../../notebook/change';
import { expectedOf } from '../chat/expected-call';

/** A change to one cell, as the notebook shows it. */
export interface Sketch {
  kind: 'insert' | 'edit' | 'delete';
  /** The cell, or for a new cell the one above it. Null is the top. */
  anchor: string | null;
  cellType: CellType;
  before: string;
  after: string;
  runs: boolean;
  /** Whether the cell has another type than `cellType` so far. */
  converts?: boolean;
}

export interface PreparedSketch extends Sketch {
  cellId: string;
  /** Absent for the task's own notebook. */
  notebook?: string;
}

/** What a prepared call does to cells. A cell that makes way for a new one is not a decision of its own. */
export function sketchesOfView({
  changes = [],
  code
}: Preview): PreparedSketch[] {
  const onCells = changes.filter(isCellChange);
  const inserts = onCells.some(({ kind }) => kind === 'insert');
  return onCells.flatMap(change => {
    const { kind, cellId, cellType, notebook } = change;
    if (kind === 'move' || (kind === 'delete' && inserts)) {
      return [];
    }
    return {
      kind,
      cellId,
      cellType,
      notebook,
      anchor: kind === 'insert' ? change.place : cellId,
      before: kind === 'insert' ? '' : change.before,
      after: kind === 'delete' ? '' : change.after,
      runs: code !== undefined,
      ...(kind === 'insert' && change.metadata && asConversion(onCells))
    };
  });
}

/** A cell that gets another type is replaced, which to the user is an edit of it. */
function asConversion(changes: readonly CellChange[]): Partial<Sketch> {
  const old = changes.find(change => change.kind === 'delete');
  return old ? { kind: 'edit', before: old.before, converts: true } : {};
}

export function sketchesOfCall(call: ToolCall, notebook: Notebook): Sketch[] {
  const expected = expectedOf(call, notebook);
  return expected ? sketchesOfView(expected) : [];
}
