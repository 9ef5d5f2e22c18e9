import { CellType } from '../../notebook/cell';

/** A cell that a block may replace, under the id that the model knows. */
export interface KnownCell {
  id: string;
  type: CellType;
  source: string;
  /** The line at which it has failed, counted from 1. */
  failingLine?: number;
}

/** What becomes of the blocks of one reply. */
export interface Placement {
  /** `shown`: nothing. `written`: they go into cells. `scratch`: they run, and leave no cell. */
  use: 'shown' | 'written' | 'run' | 'scratch';
  /** Whether the model was told to write code, so that a block needs no language tag. */
  codeWanted: boolean;
  /** A block replaces the one of these that it resembles most. */
  targets: KnownCell[];
  /** Without targets, a block replaces one of these if it keeps most of its code. */
  failing: KnownCell[];
  /** The ids by which a block's first line may name a cell. */
  ids: string[];
  /** The cell below which new ones go, if not at the end. */
  after?: string;
  /** Code that has run in this turn. A block that only quotes it is not run again. */
  done: string[];
  /** Whether a reply without a block is a subtask's result. */
  subtask: boolean;
}

export const SHOWN_ONLY: Placement = {
  use: 'shown',
  codeWanted: false,
  targets: [],
  failing: [],
  ids: [],
  done: [],
  subtask: false
};
