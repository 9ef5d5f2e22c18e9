import { Output, textOf } from './output';

export const CELL_TYPES = ['code', 'markdown', 'raw'] as const;
export type CellType = (typeof CELL_TYPES)[number];

/** The metadata that JupyterLab sets when it runs a cell. */
export const RUN_METADATA = ['trusted', 'execution', 'collapsed'];

/** A cell as it is now. Look it up again after any wait. */
export interface Cell {
  readonly id: string;
  readonly type: CellType;
  readonly source: string;
  readonly executionCount: number | null;
  /** Whether its count and outputs are known to come from a kernel that is gone. */
  readonly fromEarlierKernel?: boolean;
  /** Whether the user keeps it from the model. It then has a placeholder source and a note for outputs. */
  readonly private: boolean;
  /** Whether it computes from private data, so that its outputs are kept from the model. */
  readonly derived?: boolean;
  /** Whether the user lets the model see its results, even if they come from private data. */
  readonly shared?: boolean;
  readonly editable: boolean;
  readonly deletable: boolean;
  readonly running: boolean;
  /** Whether an output is an error. Far cheaper than reading the outputs. */
  readonly failed: boolean;
  outputs(): Output[];
  /** The whole cell in nbformat, with outputs, metadata and attachments, even if it is private. */
  toJSON(): Record<string, unknown>;
}

/** The source that runs, even that of a private cell. Never for the model. */
export function realSource(cell: Cell): string {
  return cell.private ? (textOf(cell.toJSON().source) ?? '') : cell.source;
}
