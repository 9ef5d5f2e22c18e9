import { fingerprint } from '../../base/fingerprint';
import { realSource } from '../../notebook/cell';
import { Change } from '../../notebook/change';
import { Run } from '../../notebook/kernel';
import { CellMark } from '../../task/entry';
import { followScratch, runCell } from '../run';
import { Target } from '../target';
import { Control, ToolContext, ToolResult } from '../tool';
import { runInOrder } from './run-in-order';

/** Code that has been sent to a kernel already. */
export interface SentRun {
  run: Run;
  /** Absent for the task's own. */
  notebook?: string;
  /** Absent for scratch code. */
  cellId?: string;
}

/** The call that sent a run, where its result is still to come. */
export interface Sender {
  changes: readonly Change[];
  /** The cells that it runs in order, if there are several. */
  batch?: readonly string[];
  /** Whether the rest of those may be run. */
  goesOn: boolean;
}

/** Waits for code that is under way or over, and describes what it shows. */
export async function join(
  { run, notebook, cellId }: SentRun,
  context: ToolContext,
  control: Control,
  sender?: Sender
): Promise<ToolResult> {
  const target = await Target.at(context, notebook);
  if (!cellId || !target.notebook.cells().some(({ id }) => id === cellId)) {
    return followScratch(target, run, context, control);
  }
  const result = sender?.batch
    ? await runInOrder(
        approvedOf(sender.batch, target, context),
        target,
        context,
        control,
        { run, cellId, goesOn: sender.goesOn }
      )
    : await runCell(target, cellId, context, control, run);
  const known = (mark: CellMark): boolean =>
    context.seen.mark(mark)?.source === mark.source ||
    wasWritten(mark, sender?.changes ?? []);
  // What the user has edited meanwhile must still be news to the model.
  return { ...result, shown: result.shown?.filter(known) };
}

/** Whether a cell has the source that a change gave it. */
export function wasWritten(
  { id, source }: CellMark,
  changes: readonly Change[]
): boolean {
  return changes.some(
    change =>
      (change.kind === 'insert' || change.kind === 'edit') &&
      change.cellId === id &&
      fingerprint(change.after) === source
  );
}

/** A cell that has been edited since the call was approved has no approved source. */
function approvedOf(
  ids: readonly string[],
  target: Target,
  { seen }: ToolContext
): { id: string; source?: string }[] {
  const cells = new Map(target.notebook.cells().map(cell => [cell.id, cell]));
  return ids.map(id => {
    const cell = cells.get(id);
    const same =
      cell && seen.mark(target.ref(id))?.source === target.mark(cell).source;
    return { id, source: same ? realSource(cell) : undefined };
  });
}
