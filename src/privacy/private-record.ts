import * as z from 'zod/mini';

/** The key in a notebook's metadata. */
export const RECORD_KEY = 'sidecell_private';

/** What must stay private when the code that made it so is gone. It holds names and ids, and no values. */
const privateRecord = z.object({
  /** The id of the kernel that has the variables. */
  kernel: z.optional(z.string()),
  /** The variables that hold private data, by the id of the cell that set them. */
  names: z.record(z.string(), z.array(z.string())),
  /** The ids of the cells whose outputs were computed from private data. */
  outputs: z.array(z.string())
});
export type PrivateRecord = z.infer<typeof privateRecord>;

export function parseRecords(values: readonly unknown[]): PrivateRecord[] {
  return values.flatMap(value => privateRecord.safeParse(value).data ?? []);
}

/** Keeps records beyond the life of the page. */
export interface RecordStore {
  /** Undefined until the notebook has loaded. */
  read(): PrivateRecord[] | undefined;
  /**
   * `whole` has every private name, in case the notebook is never saved. `leftOver` has only what
   * the notebook's cells no longer explain, and belongs with the notebook.
   */
  write(whole?: PrivateRecord, leftOver?: PrivateRecord): void;
}
