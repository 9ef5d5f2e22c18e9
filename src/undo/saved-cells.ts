import { z } from 'zod';
import { TaskLog } from '../task/log';
import { Cell } from '../notebook/cell';
import { Change, isCellChange, wholeCell } from '../notebook/change';
import { Workspace } from '../workspace/workspace';

const SHELF_VERSION = 1;

/** What a step is about to displace in one notebook. `notebook` is absent for the task's own. */
const shelf = z.object({
  notebook: z.string().optional(),
  order: z.array(z.string()),
  cells: z.array(wholeCell)
});
export type Shelf = z.infer<typeof shelf>;

const stored = z.object({
  version: z.literal(SHELF_VERSION),
  shelves: z.array(shelf)
});

export function shelfOf(
  notebook: string | undefined,
  cells: readonly Cell[],
  displaced: (cell: Cell) => boolean
): Shelf {
  return {
    notebook,
    order: cells.map(cell => cell.id),
    cells: cells.filter(displaced).map(cell => wholeCell.parse(cell.toJSON()))
  };
}

/** Stores shelves beside a log, and gives their hash. */
export async function putShelves(
  log: TaskLog,
  shelves: Shelf[]
): Promise<string | undefined> {
  return shelves.length > 0
    ? log.putBlob(JSON.stringify({ version: SHELF_VERSION, shelves }))
    : undefined;
}

export async function getShelves(
  log: TaskLog,
  hash: string | undefined
): Promise<Shelf[]> {
  return hash ? stored.parse(JSON.parse(await log.getBlob(hash))).shelves : [];
}

/** What the changes do not say of the cells that they delete or move. */
export function shelvesFor(
  changes: readonly Change[],
  workspace: Workspace
): Promise<Shelf[]> {
  const displacing = changes
    .filter(isCellChange)
    .filter(({ kind }) => kind === 'delete' || kind === 'move');
  const paths = new Set(displacing.map(change => change.notebook));
  return Promise.all(
    [...paths].map(async path =>
      shelfOf(path, (await workspace.notebook(path)).cells(), ({ id }) =>
        displacing.some(it => it.kind === 'delete' && it.cellId === id)
      )
    )
  );
}
