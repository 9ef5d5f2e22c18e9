import { Image, Output } from '../notebook/output';

/** A code cell as it was when a verification began. */
export interface CodeCell {
  id: string;
  /** Among all of the notebook's cells, from 1. */
  position: number;
  source: string;
  tags: readonly string[];
  /** Absent for a cell that has never run, or is still running. */
  outputs?: readonly Output[];
}

export type Status = 'same' | 'different' | 'error' | 'skipped' | 'not-run';

export type DiffLine =
  { kind: 'same' | 'added' | 'removed'; text: string } | { kind: 'gap' };

/** From the notebook's outputs to those of the clean kernel. */
export interface Difference {
  lines: DiffLine[];
  images: { before?: Image; after?: Image }[];
}

export type Failure = Extract<Output, { output_type: 'error' }>;

export interface CellResult extends Omit<CodeCell, 'outputs'> {
  status: Status;
  difference?: Difference;
  /** A cell with the status `error` and no failure is one in which the kernel died. */
  failure?: Failure;
  /** Whether the output was so long that only its start was compared. */
  partial?: boolean;
}

export function countOf(cells: readonly CellResult[], status: Status): number {
  return cells.filter(cell => cell.status === status).length;
}

export function isOk(cells: readonly CellResult[]): boolean {
  return cells.every(({ status }) => status === 'same' || status === 'skipped');
}

export function needsFix({ status }: CellResult): boolean {
  return status === 'error' || status === 'different';
}
