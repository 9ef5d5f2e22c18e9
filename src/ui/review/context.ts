import { createContext, useContext } from 'react';
import { Confirm, Undo, UndoResult } from '../../undo/undo';

/** What the rows of a review can do. */
export interface ReviewActions {
  /** The kernel's language. */
  language: string;
  /** Whether nothing can be taken back just now. */
  locked: boolean;
  revert(work: (undo: Undo, confirm: Confirm) => Promise<UndoResult>): void;
  /** `notebook` is absent for the task's own. */
  showCell(notebook: string | undefined, id: string): void;
  showFile(path: string): void;
}

export const ReviewContext = createContext<ReviewActions | null>(null);

export function useReview(): ReviewActions {
  const actions = useContext(ReviewContext);
  if (!actions) {
    throw new Error('This component works only inside a review.');
  }
  return actions;
}
