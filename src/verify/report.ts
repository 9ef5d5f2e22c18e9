import type { StaleFigure } from '../figures/follow';
import { Image, Output } from '../notebook/output';

/** A code cell as it was when a verification began. */
export interface CodeCell {
  id: string;
  /** Among all of the notebook's cells, from 1. */
  position: number;
  source: string;
  tags: readonly string[];
  executionCount?: number;
  /** Absent for a cell that has never run, was cleared, or is still running. */
  outputs?: readonly Output[];
}

export const STATUSES = [
  'same',
  'varies',
  'not-compared',
  'different',
  'error',
  'skipped',
  'not-run',
  'stale'
] as const;
export type Status = (typeof STATUSES)[number];

/** Why a cell was not compared, or not wholly. */
export type Gap =
  | 'no-outputs'
  | 'ignored'
  | 'interactive'
  | 'too-long'
  | 'abbreviated'
  | 'too-large'
  | 'locked';

export type DiffLine =
  { kind: 'same' | 'added' | 'removed'; text: string } | { kind: 'gap' };

/** From the notebook's outputs to those of the clean kernel. */
export interface Difference {
  lines: DiffLine[];
  images: { before?: Image; after?: Image }[];
}

/** A value that the two kernels disagree on. Only its name may reach a model. */
export interface ValueDifference {
  /** Absent for the value that the cell displays. */
  name?: string;
  /** A number, or the shape of a frame or an array. */
  before: string;
  after: string;
  columns: string[];
}

export type Failure = Extract<Output, { output_type: 'error' }>;

export interface CellResult extends Omit<CodeCell, 'outputs'> {
  status: Status;
  difference?: Difference;
  values?: ValueDifference[];
  /** A cell with the status `error` and no failure is one in which the kernel died. */
  failure?: Failure;
  gap?: Gap;
  /** Of a Markdown cell, which is among the results only if it is `stale`. */
  figures?: StaleFigure[];
  /** What it warned of in the clean kernel. */
  warnings?: string[];
}

export function countOf(cells: readonly CellResult[], status: Status): number {
  return cells.filter(cell => cell.status === status).length;
}

/** Whether every cell ran, and none failed, differed or has stale figures. */
export function isOk(cells: readonly CellResult[]): boolean {
  return !cells.some(cell => needsFix(cell) || cell.status === 'not-run');
}

/** Whether, beyond that, all was compared and found the same. */
export function isVerified(cells: readonly CellResult[]): boolean {
  return cells.every(({ status }) => status === 'same' || status === 'skipped');
}

export function needsFix({ status }: CellResult): boolean {
  return status === 'error' || status === 'different' || status === 'stale';
}
