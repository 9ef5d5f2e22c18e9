import { z } from 'zod';
import { CellMark, CellRef } from '../task/entry';
import { markOf } from '../task/seen';
import { staleCell } from '../workspace/apply';
import { Cell } from '../notebook/cell';
import { findCell, shortIds } from '../notebook/cell-ids';
import { Refusal } from '../base/errors';
import { ResolvedPath } from '../workspace/files';
import { Notebook } from '../workspace/workspace';
import { requireRead } from './read-approval';
import { ToolContext } from './tool';

/** The argument by which a tool acts on another notebook than the task's. */
export const notebookArgument = z.string().optional();

/** The notebook that a call acts on. */
export class Target {
  constructor(
    readonly notebook: Notebook,
    /** From the server root. Absent for the task's own notebook. */
    readonly path?: string,
    private readonly seen?: ToolContext['seen']
  ) {}

  static async of(context: ToolContext, given?: string): Promise<Target> {
    const file = await otherNotebook(context, given);
    if (file) {
      await requireRead(file, 'read_notebook', context);
    }
    return Target.at(context, file?.path);
  }

  /** For a path from the server root that the model may read. */
  static async at(context: ToolContext, path?: string): Promise<Target> {
    return new Target(
      await context.workspace.notebook(path),
      path,
      context.seen
    );
  }

  cell(id: string): Cell {
    const cell = findCell(this.notebook.cells(), id);
    // The id of a deleted cell may be the start of another's.
    if (cell.id !== id && this.seen?.mark(this.ref(id))) {
      throw new Refusal(`Cell ${id} has been deleted.`);
    }
    return cell;
  }

  /** A cell that the user has not changed since the model was told of it. */
  unchangedCell(id: string): Cell {
    const cell = this.cell(id);
    const seen = this.seen?.mark(this.ref(cell.id));
    if (seen && seen.source !== markOf(cell).source) {
      throw staleCell(cell);
    }
    return cell;
  }

  /** An unchanged cell that the model may edit or delete. */
  editableCell(id: string): Cell {
    if (this.cell(id).private) {
      throw new Refusal(
        `Cell ${id} is private, so you cannot read, edit or delete it. Ask the user to make the change.`
      );
    }
    const cell = this.unchangedCell(id);
    if (this.seen?.mark(this.ref(cell.id))?.unread) {
      throw new Refusal(
        `The user has edited cell ${id}, so nothing was done. Read it with read_notebook first, and keep their change.`
      );
    }
    return cell;
  }

  /** The place that an `after` argument names. */
  place(after: string): string | null {
    return after === 'top' ? null : this.cell(after).id;
  }

  ref(id: string): CellRef {
    return { notebook: this.path, id };
  }

  mark(cell: Cell): CellMark {
    return markOf(cell, this.path);
  }

  short(id: string): string {
    return shortIds(this.notebook.cells())(id);
  }
}

/** The file of the notebook that an argument names. Undefined for the task's own. */
export async function otherNotebook(
  { workspace }: ToolContext,
  given: string | undefined
): Promise<ResolvedPath | undefined> {
  // Models repeat the path that they were shown, which is from the server root.
  if (!given || given === workspace.path) {
    return undefined;
  }
  const file = await workspace.files.resolve(given);
  if (file.path === workspace.path) {
    return undefined;
  }
  if (file.kind !== 'file' || !file.path.endsWith('.ipynb')) {
    throw new Refusal(
      `There is no notebook at ${file.path}. Leave out "notebook" to work in ${workspace.path}.`
    );
  }
  return file;
}
