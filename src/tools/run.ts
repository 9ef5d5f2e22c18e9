import { untilAborted } from '../base/abort';
import { staleCell } from '../workspace/apply';
import { countTokens, cutMiddle } from '../base/budget';
import { realSource } from '../notebook/cell';
import { cellHead, OUTPUT_RULE } from '../describe/cell-text';
import { drawnOutputs } from '../describe/charts/drawn';
import { Refusal } from '../base/errors';
import { Run, RunOutcome } from '../notebook/kernel';
import { Output } from '../notebook/output';
import { describeOutputs, IMAGES_PER_RESULT } from '../describe/output-text';
import { Target } from './target';
import { Control, ToolContext, ToolResult, Withdrawal } from './tool';

/** Tokens kept free for what a tool or the dispatcher adds to a run's result. */
const MARGIN = 80;
/** How long a chart may take to appear. The first one of a page loads its library. */
const DRAWING_MS = 10_000;

type RunEnd = RunOutcome | { status: 'running' | 'interrupted' };

const CODE_AHEAD_FAILED = 'code ahead of it failed or was interrupted';

const ENDINGS: Record<Exclude<RunEnd['status'], 'kernel-lost'>, string> = {
  ok: 'ran',
  error: 'failed',
  'not-run': `was not run, because ${CODE_AHEAD_FAILED}`,
  'cell-deleted': 'was deleted by the user while it ran',
  'notebook-closed': 'was still running when the user closed the notebook',
  interrupted: 'took too long, and the user interrupted it',
  running: 'is still running'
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
      `${id ? `Cell ${id}` : 'Your scratch code'} is still running, so nothing else was run. ${whileRunning(id, context)}`
    );
  }
}

/** What the model can do about its code that has not ended. */
function whileRunning(
  id: string | undefined,
  { codeBlocks }: ToolContext
): string {
  if (codeBlocks) {
    return 'Answer in words, with no code. You will get its result when it ends.';
  }
  const wait = id
    ? ` To wait for it now, call execute_cell with cell_id "${id}".`
    : '';
  return `If you end your turn, you are woken with its result.${wait} To stop it, call execute_cell with interrupt true.`;
}

interface RunContext extends ToolContext {
  /** Whether more cells follow, so that nobody waits for this one's charts to be drawn. */
  passing?: boolean;
}

/** Runs a cell, or joins its unfinished run, and describes what it shows. */
export async function runCell(
  target: Target,
  cellId: string,
  context: RunContext,
  control: Control,
  joined?: Run
): Promise<ToolResult> {
  const { notebook } = target;
  const { source } = target.mark(target.cell(cellId));
  const id = target.short(cellId);
  if (!joined) {
    const code = { id: cellId, source: realSource(target.cell(cellId)) };
    const withdrawal = await awaitKernel(target, code, control);
    if (withdrawal) {
      return notRun(`Cell ${id}`, withdrawal);
    }
    // The user may have edited the cell meanwhile, and has approved no other code.
    if (realSource(target.cell(cellId)) !== code.source) {
      throw staleCell(target.cell(cellId));
    }
  }
  const run = joined ?? notebook.runCell(cellId, control.runMetadata());
  const end = await follow({ run, cellId }, target, context, control);
  const ran = { id: cellId, outputs: () => run.outputs() };
  const outputs = context.passing
    ? run.outputs()
    : await untilAborted(
        drawnOutputs(notebook, ran, DRAWING_MS),
        context.signal
      );
  const cell = notebook.cells().find(other => other.id === cellId);
  const start = cell ? (cellHead(cell, id) + OUTPUT_RULE).length : 0;
  const howToPage = (offset: number): string =>
    `read_notebook cell_ids=["${id}"] offset=${start + offset}`;
  return {
    ...describeRun(id, outputs, end, context, howToPage),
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

/**
 * Waits until code can run at once, with undo's snapshot taken just before. Until then it stays in
 * the page, where Stop can withdraw it.
 */
async function awaitKernel(
  target: Target,
  code: { id?: string; source: string },
  control: Control
): Promise<Withdrawal | undefined> {
  const { kernel } = target.notebook;
  let withdrawal = await control.whenFree(kernel);
  while (!withdrawal) {
    await control.willRun(target.path, [code]);
    // The user may have started a cell, or sent a message, during the snapshot.
    const overtaken = kernel.status === 'busy';
    withdrawal = await control.whenFree(kernel);
    if (!overtaken) {
      break;
    }
  }
  return withdrawal;
}

function notRun(subject: string, withdrawal: Withdrawal): ToolResult {
  const { status } = withdrawal;
  const reason =
    status === 'kernel-lost'
      ? lossOf(withdrawal.cause)
      : status === 'held-back'
        ? 'the user has sent a message'
        : status === 'notebook-closed'
          ? 'the user closed the notebook'
          : CODE_AHEAD_FAILED;
  return {
    text: `${subject} was not run, because ${reason}.`,
    failed: true,
    unfinished: status === 'held-back'
  };
}

function lossOf(cause: string): string {
  return `the kernel ${cause === 'died' ? 'died' : `was ${cause}`}, and all variables are lost`;
}

export async function runScratch(
  target: Target,
  code: string,
  context: ToolContext,
  control: Control
): Promise<ToolResult> {
  const withdrawal = await awaitKernel(target, { source: code }, control);
  if (withdrawal) {
    return notRun('The code', withdrawal);
  }
  const run = target.notebook.kernel.runScratch(code);
  return followScratch(target, run, context, control);
}

/** Waits for code that has no cell, and describes what it shows. */
export async function followScratch(
  target: Target,
  run: Run,
  context: ToolContext,
  control: Control
): Promise<ToolResult> {
  const end = await follow({ run }, target, context, control);
  const howToPage = (): string => 'print less to see them';
  const result = describeRun(undefined, run.outputs(), end, context, howToPage);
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
  { notebook: { path }, path: notebook }: Target,
  { signal, unfinished }: ToolContext,
  control: Control
): Promise<RunEnd> {
  unfinished.set(path, { run, cellId });
  const done = run.done.finally(() => {
    if (unfinished.get(path)?.run === run) {
      unfinished.delete(path);
    }
  });
  control.report({ run });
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
      control.report({ leftAs: { notebook, cellId } });
      return { status: 'running' };
    }
    if (choice === 'interrupt') {
      interrupted = true;
      run.interrupt();
    }
  }
}

/** `id` is absent for scratch code. */
function describeRun(
  id: string | undefined,
  outputs: Output[],
  end: RunEnd,
  context: ToolContext,
  howToPage: (offset: number) => string
): ToolResult {
  const { text, images } = describeOutputs(outputs, IMAGES_PER_RESULT);
  const ending =
    end.status === 'kernel-lost'
      ? `did not finish: ${lossOf(end.cause)}`
      : ENDINGS[end.status];
  const silent = end.status === 'ok' && !text ? ', with no output' : '';
  const soFar = text ? 'Its output so far:' : 'It has no output so far.';
  const advice =
    end.status === 'running' ? ` ${whileRunning(id, context)} ${soFar}` : '';
  const head = `${id ? `Cell ${id}` : 'The code'} ${ending}${silent}.${advice}`;
  const room = context.budget - countTokens(head) - MARGIN;
  return {
    text: `${head}\n${cutMiddle(text, room, howToPage)}`.trimEnd(),
    failed: end.status !== 'ok',
    raised: outputs.findLast(it => it.output_type === 'error')?.ename,
    ...(['running', 'interrupted'].includes(end.status) && {
      unfinished: true
    }),
    images
  };
}
