import { z } from 'zod';
import { CELL_TYPES } from './cell';

const cellType = z.enum(CELL_TYPES);

const onCell = {
  /** Absent for the task's own notebook, so that a change outlives a rename. */
  notebook: z.string().optional(),
  cellId: z.string(),
  cellType
};

/** The id of the cell above, or null at the top. */
const place = z.string().nullable();

/** An edit as data: the diff that the user approves, and what is checked when it is applied. */
export const change = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('insert'),
    ...onCell,
    place,
    after: z.string(),
    /** Only on a cell that replaces one of another type, whose metadata it keeps. */
    metadata: z.record(z.string(), z.json()).optional()
  }),
  z.object({
    kind: z.literal('edit'),
    ...onCell,
    before: z.string(),
    after: z.string()
  }),
  z.object({ kind: z.literal('move'), ...onCell, before: place, after: place }),
  z.object({
    kind: z.literal('delete'),
    ...onCell,
    place,
    before: z.string()
  }),
  z.object({ kind: z.literal('create-notebook'), path: z.string() }),
  z.object({
    kind: z.literal('file'),
    /** From the server root, with links resolved. */
    path: z.string(),
    /** Null for a new file. */
    before: z.string().nullable(),
    after: z.string()
  })
]);

export type Change = z.infer<typeof change>;
export type CellChange = Extract<Change, { cellId: string }>;
export type FileChange = Extract<Change, { kind: 'file' }>;

/** A cell in nbformat, with its metadata, attachments and outputs. */
export const wholeCell = z.looseObject({
  id: z.string(),
  cell_type: cellType,
  source: z.string(),
  metadata: z.record(z.string(), z.unknown()),
  outputs: z.array(z.unknown()).optional(),
  execution_count: z.number().nullish()
});
export type WholeCell = z.infer<typeof wholeCell>;

/** What only undo writes: a cell as a whole, or all that running it replaces. */
type Restoration = { cellId: string; cell: WholeCell } & (
  { kind: 'restore'; place: string | null } | { kind: 'outputs' }
);
export type CellWrite = CellChange | Restoration;

export function isCellChange(value: { kind: string }): value is CellChange {
  return 'cellId' in value;
}

/** Cell ids as a change leaves them. */
export function reordered(order: string[], change: CellChange): string[] {
  if (change.kind === 'edit') {
    return order;
  }
  const rest = order.filter(id => id !== change.cellId);
  if (change.kind === 'delete') {
    return rest;
  }
  const above = change.kind === 'move' ? change.after : change.place;
  const index = above === null ? 0 : rest.indexOf(above) + 1;
  return rest.toSpliced(index, 0, change.cellId);
}
