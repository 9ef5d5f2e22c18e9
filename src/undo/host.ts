import { Translation } from '../base/translation';
import { Workspace } from '../workspace/workspace';
import { Tree } from './timeline';

/** What undo needs from the application around it. */
export interface UndoHost {
  readonly trans: Translation;
  settings(): { undoMemory: number };
  /** Opens a notebook without taking focus, unless it is open. */
  open(path: string): Promise<unknown>;
}

/** A task, as far as undo is concerned. */
export interface UndoneTask extends Tree {
  readonly workspace: Workspace;
  /** This task and all its subtasks. */
  readonly tree: readonly UndoneTask[];
  /** The deepest task that is under way, with the path down to it. */
  readonly active: { readonly path: readonly UndoneTask[] };
}
