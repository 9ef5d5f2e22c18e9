import { z } from 'zod';
import { TaskLog } from '../task/log';
import { Rebase, rebaseField } from '../task/rebase';
import { Cell } from '../notebook/cell';
import { Change, isCellChange, wholeCell } from '../notebook/change';
import { Workspace } from '../workspace/workspace';

const VERSION = 1;

/** What a step is about to displace in one notebook. `notebook` is absent for the task's own. */
const savedCells = z.object({
  notebook: z.string().optional(),
  order: z.array(z.string()),
  cells: z.array(wholeCell)
});
export type SavedCells = z.infer<typeof savedCells>;

const stored = z.object({
  version: z.literal(VERSION),
  shelves: z.array(savedCells)
});

export function savedCellsOf(
  notebook: string | undefined,
  cells: readonly Cell[],
  displaced: (cell: Cell) => boolean
): SavedCells {
  return {
    notebook,
    order: cells.map(cell => cell.id),
    cells: cells.filter(displaced).map(cell => wholeCell.parse(cell.toJSON()))
  };
}

/** Stores saved cells beside a log, and gives their hash. */
export async function storeSavedCells(
  log: TaskLog,
  saved: SavedCells[]
): Promise<string | undefined> {
  return saved.length > 0
    ? log.putBlob(JSON.stringify({ version: VERSION, shelves: saved }))
    : undefined;
}

export async function loadSavedCells(
  log: TaskLog,
  hash: string | undefined
): Promise<SavedCells[]> {
  return hash ? stored.parse(JSON.parse(await log.getBlob(hash))).shelves : [];
}

/** A blob for another server root, if it holds saved cells. Any other stays as it is. */
export function rebaseSavedCells(blob: string, rebase: Rebase): string {
  return blob.startsWith(`{"version":${VERSION},"shelves":[`)
    ? JSON.stringify(rebaseField(JSON.parse(blob), 'shelves.notebook', rebase))
    : blob;
}

/** What the changes do not say of the cells that they delete or move. */
export function cellsDisplacedBy(
  changes: readonly Change[],
  workspace: Workspace
): Promise<SavedCells[]> {
  const displacing = changes
    .filter(isCellChange)
    .filter(({ kind }) => kind === 'delete' || kind === 'move');
  const paths = new Set(displacing.map(change => change.notebook));
  return Promise.all(
    [...paths].map(async path =>
      savedCellsOf(path, (await workspace.notebook(path)).cells(), ({ id }) =>
        displacing.some(it => it.kind === 'delete' && it.cellId === id)
      )
    )
  );
}
