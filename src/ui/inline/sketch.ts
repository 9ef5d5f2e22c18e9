import { CallView } from '../../task/entry';
import { ToolCall } from '../../task/message';
import { deleteCells } from '../../tools/edit/delete-cells';
import { CellEdit, editCell, editedSource } from '../../tools/edit/edit-cell';
import { insertCell } from '../../tools/edit/insert-cell';
import { executeCell } from '../../tools/execute/execute-cell';
import { Cell, CellType } from '../../notebook/cell';
import { findCell } from '../../notebook/cell-ids';
import { CellChange, isCellChange } from '../../notebook/change';
import { Refusal } from '../../base/errors';
import { argumentsOf } from '../chat/partial-call';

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
export function sketchesOfView({ changes, code }: CallView): PreparedSketch[] {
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

/** What a call that is not yet prepared, and perhaps not yet complete, seems to do to the task's notebook. */
export function sketchesOfCall(
  call: ToolCall,
  cells: readonly Cell[]
): Sketch[] {
  const args = argumentsOf(call.arguments);
  try {
    return args.notebook ? [] : guess(call.name, args, cells);
  } catch (error) {
    if (error instanceof Refusal) {
      return [];
    }
    throw error;
  }
}

function guess(
  name: string,
  args: Record<string, unknown>,
  cells: readonly Cell[]
): Sketch[] {
  const existing = (id: string): Omit<Sketch, 'kind' | 'after' | 'runs'> => {
    const { id: anchor, type: cellType, source } = findCell(cells, id);
    return { anchor, cellType, before: source };
  };
  const inserted = (after?: string): Omit<Sketch, 'cellType' | 'after'> => ({
    kind: 'insert',
    anchor:
      after === 'top'
        ? null
        : ((after ? findCell(cells, after) : cells.at(-1))?.id ?? null),
    before: '',
    runs: name === executeCell.name
  });
  if (name === editCell.name) {
    const { data } = editCell.schema.safeParse(args);
    return data ? [edited(existing(data.cell_id), data)] : [];
  }
  if (name === insertCell.name) {
    const { data } = insertCell.schema.safeParse(args);
    return data
      ? [
          {
            ...inserted(data.after),
            cellType: data.cell_type,
            after: data.source
          }
        ]
      : [];
  }
  if (name === executeCell.name) {
    const { data } = executeCell.schema.safeParse(args);
    return data?.code && !data.scratch && !data.cell_id
      ? [{ ...inserted(data.after), cellType: 'code', after: data.code }]
      : [];
  }
  const ids =
    name === deleteCells.name &&
    deleteCells.schema.safeParse(args).data?.cell_ids;
  return (ids || []).map(id => ({
    ...existing(id),
    kind: 'delete',
    after: '',
    runs: false
  }));
}

function edited(
  cell: Omit<Sketch, 'kind' | 'after' | 'runs'>,
  edit: CellEdit
): Sketch {
  const cellType = edit.cell_type ?? cell.cellType;
  return {
    ...cell,
    kind: 'edit',
    cellType,
    after: editedSource(cell.before, edit),
    runs: edit.run && cellType === 'code',
    converts: cellType !== cell.cellType
  };
}
