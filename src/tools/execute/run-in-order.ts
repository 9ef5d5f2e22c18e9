import { realSource } from '../../notebook/cell';
import { Run } from '../../notebook/kernel';
import { CellMark } from '../../task/entry';
import { staleCell } from '../../workspace/apply';
import { runCell } from '../run';
import { Target } from '../target';
import { Control, ToolContext, ToolResult } from '../tool';
import { Rerun } from './rerun';

/** The share of a result that its warnings and changed lines may take. */
const FINDINGS_SHARE = 0.4;
const MOST_NAMED = 30;

/** The cell that the call had got to when another page or process was running it. */
interface Reached {
  run: Run;
  cellId: string;
  /** Whether the cells after it are run. */
  goesOn: boolean;
}

/** Reports what warned or changed, and the cell at which it ends. The others' outputs are one read away. */
export async function runInOrder(
  approved: readonly { id: string; source?: string }[],
  target: Target,
  context: ToolContext,
  control: Control,
  reached?: Reached
): Promise<ToolResult> {
  const rerun = new Rerun(target, context.seen);
  const room = Math.floor(context.budget * FINDINGS_SHARE);
  const forCell = { ...context, budget: context.budget - room };
  const ids = approved.map(({ id }) => id);
  const first = reached ? ids.indexOf(reached.cellId) : 0;
  const ran = new Set(ids.slice(0, first));
  const shown: CellMark[] = [];
  let last: ToolResult = { text: '' };
  let waiting: string[] = [];
  for (const { id, source } of approved.slice(first)) {
    context.signal.throwIfAborted();
    const cell = target.notebook.cells().find(other => other.id === id);
    const joined = id === reached?.cellId ? reached.run : undefined;
    if (!cell) {
      continue;
    }
    if (!joined && realSource(cell) !== source) {
      last = { text: staleCell(cell).message, failed: true };
      break;
    }
    if (!joined) {
      rerun.note(cell);
    }
    const passing = id !== ids.at(-1);
    last = await runCell(target, id, { ...forCell, passing }, control, joined);
    shown.push(...withKnownSources(last.shown ?? [], context));
    if (!last.failed) {
      ran.add(id);
    }
    if (last.failed || reached?.goesOn === false) {
      const isCutShort = last.unfinished || !last.failed;
      waiting = isCutShort ? ids.slice(ids.indexOf(id) + 1) : [];
      break;
    }
  }
  const { text, findings } = await rerun.report(ran, room);
  const parts = [
    `${ran.size} of ${approved.length} cells ran without error.`,
    notRunYet(waiting, target),
    text,
    ran.size > 0 && !last.failed ? `The last: ${last.text}` : last.text
  ];
  return { ...last, text: parts.filter(Boolean).join('\n'), shown, findings };
}

/** The model is not shown the sources, so what it knew of them stands. */
function withKnownSources(
  marks: readonly CellMark[],
  { seen }: ToolContext
): CellMark[] {
  return marks.flatMap(mark => {
    const source = seen.mark(mark)?.source;
    return source ? [{ ...mark, source }] : [];
  });
}

function notRunYet(ids: readonly string[], target: Target): string {
  const named = ids.slice(0, MOST_NAMED).map(id => target.short(id));
  const more = ids.length > MOST_NAMED ? ', and those below' : '';
  return ids.length > 0
    ? `These have not been started, and are yours to run: ${named.join(', ')}${more}.`
    : '';
}
