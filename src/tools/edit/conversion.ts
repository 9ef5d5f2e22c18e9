import { z } from 'zod';
import { Cell, CellType, RUN_METADATA } from '../../notebook/cell';
import { newId, placeOf } from '../../notebook/cell-ids';
import { CellChange } from '../../notebook/change';
import { Refusal } from '../../base/errors';
import { Target } from '../target';

const OF_CODE_CELLS = [...RUN_METADATA, 'scrolled'];

const withMetadata = z.object({ metadata: z.record(z.string(), z.json()) });

/**
 * The changes that give a cell another type. Like JupyterLab, this replaces the cell. The
 * new cell gets a new id, so that undo can bring the old one back with its outputs.
 */
export function conversion(
  target: Target,
  cell: Cell,
  cellType: CellType,
  source: string
): { cellId: string; changes: CellChange[] } {
  if (!cell.editable || !cell.deletable) {
    throw new Refusal(
      `The user has locked cell ${cell.id}, so you cannot change its type.`
    );
  }
  const notebook = target.path;
  const cellId = newId();
  const metadata = Object.fromEntries(
    Object.entries(withMetadata.parse(cell.toJSON()).metadata).filter(
      ([key]) => !OF_CODE_CELLS.includes(key)
    )
  );
  const changes: CellChange[] = [
    {
      kind: 'insert',
      notebook,
      cellId,
      cellType,
      place: cell.id,
      after: source,
      metadata
    },
    {
      kind: 'delete',
      notebook,
      cellId: cell.id,
      cellType: cell.type,
      place: placeOf(target.notebook.cells(), cell.id),
      before: cell.source
    }
  ];
  return { cellId, changes };
}
