import { untilAborted } from '../base/abort';
import { terminalText } from '../base/plain-text';
import { Collector, KernelMessage } from '../notebook/collector';
import { compare } from './compare';
import { Draw } from './pixels';
import { CellResult, CodeCell, Failure } from './report';
import { isMarked, pending } from './tags';

export const LIMITS = { streams: 2_000_000, total: 20_000_000 };

/** How a cell's code ended. */
export type Ending = 'ok' | 'kernel-lost' | Failure;

/** A kernel that exists for one verification. */
export interface CleanKernel {
  /** Runs code without stdin, and resolves after its last message. */
  execute(
    code: string,
    listener: (message: KernelMessage) => void
  ): Promise<Ending>;
  /** Resolves when the kernel is gone. */
  shutDown(): Promise<void>;
}

interface Options {
  kernel: CleanKernel;
  draw: Draw;
  signal: AbortSignal;
  /** A cell's result may come again, if a later cell updates its display. */
  onResult: (index: number, result: CellResult) => void;
}

interface Ran {
  index: number;
  cell: CodeCell;
  ending: Ending;
  collector: Collector;
}

/** Runs cells from top to bottom and past errors, until Stop or the kernel's death. */
export async function runCells(
  cells: readonly CodeCell[],
  { kernel, draw, signal, onResult }: Options
): Promise<void> {
  const updatable: Ran[] = [];
  for (const [index, cell] of cells.entries()) {
    if (isMarked(cell, 'skip')) {
      continue;
    }
    const collector = new Collector(LIMITS);
    const listener = (message: KernelMessage): void => {
      collector.add(message);
      updatable.forEach(earlier => earlier.collector.updateDisplay(message));
    };
    const ending = await execute(kernel, cell.source, listener, signal);
    if (!ending) {
      break;
    }
    const ran = { index, cell, ending, collector };
    onResult(index, await judge(ran, draw));
    if (ending === 'kernel-lost') {
      break;
    }
    if (collector.cell.updatable) {
      updatable.push(ran);
    }
  }
  for (const ran of updatable) {
    onResult(ran.index, await judge(ran, draw));
  }
}

/** Resolves with undefined on Stop. */
async function execute(
  kernel: CleanKernel,
  code: string,
  listener: (message: KernelMessage) => void,
  signal: AbortSignal
): Promise<Ending | undefined> {
  try {
    signal.throwIfAborted();
    return code.trim()
      ? await untilAborted(kernel.execute(code, listener), signal)
      : 'ok';
  } catch (error) {
    if (signal.aborted) {
      return undefined;
    }
    throw error;
  }
}

async function judge(
  { cell, ending, collector }: Ran,
  draw: Draw
): Promise<CellResult> {
  const result = pending(cell);
  if (ending === 'kernel-lost') {
    return { ...result, status: 'error' };
  }
  if (ending !== 'ok' && !isMarked(cell, 'raises')) {
    return { ...result, status: 'error', failure: withoutCounts(ending) };
  }
  if (!cell.outputs || isMarked(cell, 'ignore-output')) {
    return { ...result, status: 'same' };
  }
  const { cut } = collector.cell;
  const difference = await compare(
    cell.outputs,
    collector.cell.outputs(),
    draw,
    cut
  );
  const status = difference ? 'different' : 'same';
  return { ...result, status, difference, partial: cut };
}

/** The clean kernel's execution counts would point to the wrong cells of the notebook. */
function withoutCounts(failure: Failure): Failure {
  const traceback = failure.traceback.map(frame =>
    terminalText(frame).replace(/^(\s*)Cell In\[\d+\], line/, '$1Line')
  );
  return { ...failure, traceback };
}
