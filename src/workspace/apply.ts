import { Cell } from '../notebook/cell';
import { cellExcerpt } from '../describe/cell-text';
import { CellChange, Change, isCellChange } from '../notebook/change';
import { Refusal } from '../base/errors';
import { refuseStandIns } from '../privacy/stand-ins';
import { Workspace } from './workspace';

/** The refusal for a call whose cell the user has changed since the model read it. */
export function staleCell(cell: Cell): Refusal {
  const now = cellExcerpt(cell, cell.id, { source: 1500, outputs: 60 });
  return new Refusal(
    `The user has changed this cell since you read it, so nothing was done. Keep their change. It now reads:\n${now}`
  );
}

/** Throws a `Refusal` unless every change to a cell can be made as the notebook is now. */
export async function checkChanges(
  workspace: Workspace,
  changes: readonly Change[]
): Promise<void> {
  refuseStandIns(textsOf(changes, 'after'), textsOf(changes, 'before'));
  for (const change of changes.filter(isCellChange)) {
    const notebook = await workspace.notebook(change.notebook);
    checkChange(change, notebook.cells());
  }
}

/** Checks all changes and then writes them. Returns notes on any side effects. */
export async function applyChanges(
  workspace: Workspace,
  changes: readonly Change[]
): Promise<string[]> {
  await checkChanges(workspace, changes);
  const notes: (string | undefined)[] = [];
  for (const change of changes) {
    if (change.kind === 'file') {
      await workspace.files.write(change);
    } else if (change.kind === 'create-notebook') {
      await workspace.createNotebook(change.path);
    } else {
      notes.push((await workspace.notebook(change.notebook)).write(change));
    }
  }
  return notes.filter(note => note !== undefined);
}

/** Together, since converting a cell moves its text from one change to another. */
function textsOf(changes: readonly Change[], side: 'before' | 'after'): string {
  const sides: readonly {
    kind: string;
    before?: string | null;
    after?: string | null;
  }[] = changes;
  return sides.map(change => change[side] ?? '').join('\n');
}

function checkChange(change: CellChange, cells: readonly Cell[]): void {
  const existing = (id: string): Cell => {
    const cell = cells.find(candidate => candidate.id === id);
    if (!cell) {
      throw new Refusal(`Cell ${id} has been deleted, so nothing was done.`);
    }
    return cell;
  };
  if (change.kind === 'insert' || change.kind === 'move') {
    const above = change.kind === 'insert' ? change.place : change.after;
    if (above !== null) {
      existing(above);
    }
  }
  if (change.kind === 'insert') {
    return;
  }
  const cell = existing(change.cellId);
  if (change.kind === 'move') {
    return;
  }
  if (cell.source !== change.before || cell.type !== change.cellType) {
    throw staleCell(cell);
  }
  if (!(change.kind === 'edit' ? cell.editable : cell.deletable)) {
    throw new Refusal(
      `The user has locked cell ${cell.id}, so you cannot ${change.kind} it.`
    );
  }
}
