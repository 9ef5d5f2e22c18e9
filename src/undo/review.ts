import { Limit } from '../task/undo-facts';
import { CellType } from '../notebook/cell';
import { WholeCell } from '../notebook/change';
import { parseOutputs } from '../notebook/output';
import { compare } from '../verify/compare';
import { Draw } from '../verify/pixels';
import { Difference } from '../verify/report';
import { shownBy, warningsOf } from '../verify/shown';
import { Workspace } from '../workspace/workspace';
import { Conflicts } from './conflict';
import { writesFor } from './difference';
import { copyDocuments, FileCopy } from './documents';
import { isBlank, NotebookCopy } from './notebook-copy';
import { overLaterRuns } from './parts';
import { lastingEffects } from './plan';
import { CallStep } from './timeline';

/** A cell at the start of a task, against now. */
export interface CellReview {
  id: string;
  kind: 'insert' | 'edit' | 'move' | 'delete' | 'outputs';
  cellType: CellType;
  /** Among the notebook's cells, from 1. A deleted cell has that of the cell above it. */
  position: number;
  executionCount?: number;
  before: string;
  after: string;
  outputs?: Difference;
  /** Those that it did not show at the start. */
  warnings: string[];
}

export interface NotebookReview {
  /** Absent for the task's own. */
  path?: string;
  isNew: boolean;
  cells: CellReview[];
}

/** All that differs between the start of a task and now, in what the task touched. */
export interface Review {
  notebooks: NotebookReview[];
  /** From the start to now. */
  files: FileCopy[];
  /** The steps that changed frames or arrays. */
  data: CallStep[];
  /** What cannot be shown or taken back. */
  lasting: Limit[];
}

/** The start is what undoing every step would leave, if the user's versions all gave way. */
export async function reviewOf(
  steps: readonly CallStep[],
  workspace: Workspace
): Promise<Review> {
  const { copies, files, unavailable } = await copyDocuments(
    overLaterRuns(steps),
    workspace,
    new Conflicts({ has: () => true })
  );
  const notebooks = await Promise.all(
    copies.flatMap(copy =>
      copy.live ? reviewNotebook(copy, copy.live.verifier.draw) : []
    )
  );
  return {
    notebooks: notebooks.filter(it => it.isNew || it.cells.length > 0),
    files: files.map(it => ({ ...it, before: it.after, after: it.before })),
    data: steps.filter(step => step.data),
    lasting: lastingEffects(steps, unavailable)
  };
}

async function reviewNotebook(
  copy: NotebookCopy,
  draw: Draw
): Promise<NotebookReview> {
  const { path, present, cells: start, exists } = copy;
  const writes = writesFor(copy).map(({ write }) => write);
  const touched = new Set(writes.map(it => it.cellId));
  const moved = new Set(
    writes.flatMap(it => (it.kind === 'move' ? it.cellId : []))
  );
  const cells = await Promise.all(
    pairs(start, present)
      .filter(({ cell }) => touched.has(cell.id))
      .map(pair => reviewCell(pair, moved.has(pair.cell.id), draw))
  );
  return { path, isNew: !exists, cells: cells.filter(it => it !== undefined) };
}

/** A cell at both times. `cell` is its latest form. */
interface Pair {
  cell: WholeCell;
  before?: WholeCell;
  after?: WholeCell;
  position: number;
}

/** From the top down, with each deleted cell where it was. */
function pairs(start: readonly WholeCell[], now: readonly WholeCell[]): Pair[] {
  const old = new Map(start.map(cell => [cell.id, cell]));
  const positions = new Map(now.map(({ id }, index) => [id, index + 1]));
  const all: Pair[] = now.map((cell, index) => ({
    cell,
    before: old.get(cell.id),
    after: cell,
    position: index + 1
  }));
  let position = 0;
  for (const cell of start) {
    position = positions.get(cell.id) ?? position;
    if (!positions.has(cell.id)) {
      all.push({ cell, before: cell, position });
    }
  }
  return all.sort((a, b) => a.position - b.position);
}

/** Undefined for a cell that only ran again with the same outputs, or is blank. */
async function reviewCell(
  pair: Pair,
  moved: boolean,
  draw: Draw
): Promise<CellReview | undefined> {
  const { cell, before, after, position } = pair;
  const old = parseOutputs(before?.outputs ?? []);
  const now = parseOutputs(after?.outputs ?? []);
  const outputs = after && (await compare(old, now, draw));
  const known = warningsOf(shownBy(old));
  const warnings = warningsOf(shownBy(now)).filter(it => !known.includes(it));
  const kind = kindOf(pair, moved);
  const same = kind === 'outputs' && !outputs && warnings.length === 0;
  if (same || [before, after].every(it => !it || isBlank(it))) {
    return undefined;
  }
  return {
    id: cell.id,
    kind,
    cellType: cell.cell_type,
    position,
    executionCount: cell.execution_count ?? undefined,
    before: before?.source ?? '',
    after: after?.source ?? '',
    outputs,
    warnings
  };
}

function kindOf({ before, after }: Pair, moved: boolean): CellReview['kind'] {
  if (!after) {
    return 'delete';
  }
  if (!before || isBlank(before)) {
    return 'insert';
  }
  if (before.source !== after.source) {
    return 'edit';
  }
  return moved ? 'move' : 'outputs';
}
