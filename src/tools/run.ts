import { untilAborted } from '../base/abort';
import { staleCell } from '../workspace/apply';
import { countTokens, cutMiddle } from '../base/budget';
import { realSource } from '../notebook/cell';
import { cellHead, OUTPUT_RULE } from '../describe/cell-text';
import { Refusal } from '../base/errors';
import { Run, RunOutcome } from '../notebook/kernel';
import { describeOutputs, IMAGES_PER_RESULT } from '../describe/output-text';
import { Target } from './target';
import { Control, ToolContext, ToolResult } from './tool';

/** Tokens kept free for what a tool or the dispatcher adds to a run's result. */
const MARGIN = 80;

type RunEnd = RunOutcome | { status: 'running' | 'interrupted' };

const ENDINGS: Record<Exclude<RunEnd['status'], 'kernel-lost'>, string> = {
  ok: 'ran',
  error: 'failed',
  'not-run': 'was not run, because code ahead of it failed or was interrupted',
  'cell-deleted': 'was deleted by the user while it ran',
  'notebook-closed': 'was still running when the user closed the notebook',
  interrupted: 'took too long, and the user interrupted it',
  running: 'is still running. The user chose to go on with its output so far'
};

/** Refuses, before anything is changed, to run code that has no kernel or would queue unseen. */
export function checkCanRun(target: Target, context: ToolContext): void {
  const { kernel } = target.notebook;
  if (kernel.status === 'none' || kernel.status === 'dead') {
    throw new Refusal(
      `${kernel.status === 'none' ? 'The notebook has no kernel' : 'The kernel has died'}, so its variables are lost and nothing can run. Ask the user to start one. You can still read and edit cells.`
    );
  }
  const slow = context.unfinished.get(target.notebook.path);
  if (slow) {
    const id = slow.cellId && target.short(slow.cellId);
    throw new Refusal(
      id
        ? `Cell ${id} is still running, so nothing else was run. To wait for its output, call execute_cell with cell_id "${id}".`
        : 'Your scratch code is still running, so nothing else was run. Ask the user to wait or to interrupt the kernel.'
    );
  }
}

/** Runs a cell, or joins its unfinished run, and describes what it shows. */
export async function runCell(
  target: Target,
  cellId: string,
  context: ToolContext,
  control: Control,
  joined?: Run
): Promise<ToolResult> {
  const { notebook } = target;
  const { source } = target.mark(target.cell(cellId));
  if (!joined) {
    await announce(target, cellId, control);
  }
  control.report({ queued: !joined && notebook.kernel.status === 'busy' });
  const run = joined ?? notebook.runCell(cellId);
  const end = await follow({ run, cellId }, target, context, control);
  const id = target.short(cellId);
  const cell = notebook.cells().find(other => other.id === cellId);
  const start = cell ? (cellHead(cell, id) + OUTPUT_RULE).length : 0;
  const howToPage = (offset: number): string =>
    `read_notebook cell_ids=["${id}"] offset=${start + offset}`;
  return {
    ...describeRun(`Cell ${id}`, run, end, context.budget, howToPage),
    // The user may have edited the cell while it ran.
    shown: cell && [
      {
        ...target.mark(cell),
        source,
        unread: context.seen.mark(target.ref(cellId))?.unread
      }
    ]
  };
}

/** The user may edit the cell while its snapshot is taken, and has approved no other code. */
async function announce(
  target: Target,
  id: string,
  control: Control
): Promise<void> {
  const source = realSource(target.cell(id));
  await control.willRun(target.path, [{ id, source }]);
  if (realSource(target.cell(id)) !== source) {
    throw staleCell(target.cell(id));
  }
}

export async function runScratch(
  target: Target,
  code: string,
  context: ToolContext,
  control: Control
): Promise<ToolResult> {
  const { kernel } = target.notebook;
  await control.willRun(target.path, [{ source: code }]);
  control.report({ queued: kernel.status === 'busy' });
  const run = kernel.runScratch(code);
  const end = await follow({ run }, target, context, control);
  const howToPage = (): string => 'print less to see them';
  const result = describeRun('The code', run, end, context.budget, howToPage);
  return result.text.includes('StdinNotImplementedError')
    ? {
        ...result,
        text: `${result.text}\nRun it in a cell, where the user can answer.`
      }
    : result;
}

/** Waits for a run for as long as the user wants to. */
async function follow(
  { run, cellId }: { run: Run; cellId?: string },
  { notebook: { path } }: Target,
  { signal, unfinished }: ToolContext,
  control: Control
): Promise<RunEnd> {
  unfinished.set(path, { run, cellId });
  const done = run.done.finally(() => {
    if (unfinished.get(path)?.run === run) {
      unfinished.delete(path);
    }
  });
  run.onInput(awaitsInput => control.report({ awaitsInput }));
  let interrupted = false;
  for (;;) {
    const choice = await untilAborted(control.whenSlow(done), signal);
    if (choice === undefined) {
      const end = await done;
      return interrupted && end.status === 'error'
        ? { status: 'interrupted' }
        : end;
    }
    if (choice === 'go-on') {
      return { status: 'running' };
    }
    if (choice === 'interrupt') {
      interrupted = true;
      run.interrupt();
    }
  }
}

function describeRun(
  subject: string,
  run: Run,
  end: RunEnd,
  budget: number,
  howToPage: (offset: number) => string
): ToolResult {
  const { text, images } = describeOutputs(run.outputs(), IMAGES_PER_RESULT);
  const ending =
    end.status === 'kernel-lost'
      ? `did not finish: the kernel ${end.cause === 'died' ? 'died' : `was ${end.cause}`}, and all variables are lost`
      : ENDINGS[end.status];
  const silent = end.status === 'ok' && !text ? ', with no output' : '';
  const head = `${subject} ${ending}${silent}.`;
  const room = budget - countTokens(head) - MARGIN;
  return {
    text: `${head}\n${cutMiddle(text, room, howToPage)}`.trimEnd(),
    failed: end.status !== 'ok',
    ...(['running', 'interrupted'].includes(end.status) && {
      unfinished: true
    }),
    images
  };
}
