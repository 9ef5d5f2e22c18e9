import { z } from 'zod';
import { cellType } from './cell';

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
  z.object({ kind: z.literal('insert'), ...onCell, place, after: z.string() }),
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
    before: z.string(),
    /** The hash under which the whole cell is stored beside the log. */
    stored: z.string().optional()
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

export function isCellChange(value: Change): value is CellChange {
  return 'cellId' in value;
}
