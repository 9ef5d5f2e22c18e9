import { z } from 'zod';
import { Output } from './output';

export const cellType = z.enum(['code', 'markdown', 'raw']);
export type CellType = z.infer<typeof cellType>;

/** A cell as it is now. Look it up again after any wait. */
export interface Cell {
  readonly id: string;
  readonly type: CellType;
  readonly source: string;
  readonly executionCount: number | null;
  readonly editable: boolean;
  readonly deletable: boolean;
  readonly running: boolean;
  /** Whether an output is an error. Far cheaper than reading the outputs. */
  readonly failed: boolean;
  outputs(): Output[];
  /** The whole cell in nbformat, with outputs, metadata and attachments. */
  toJSON(): Record<string, unknown>;
}
