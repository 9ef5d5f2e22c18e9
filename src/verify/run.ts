import { untilAborted } from '../base/abort';
import { Collector, KernelMessage } from '../notebook/collector';
import { Output } from '../notebook/output';
import { Period } from './clock';
import { Effect, foundLocked, Observation, observe, refusalIn } from './guard';
import { CodeCell } from './report';
import { CleanKernel, Ending } from './subject';
import { isMarked } from './tags';
import { summarize, Summary } from './values';

export const LIMITS = { streams: 2_000_000, total: 20_000_000 };

/** What one cell did in a clean kernel. */
export interface CellRun {
  ending: Ending | 'locked';
  collector: Collector;
  period: Period;
  executionCount?: number;
  observed?: Observation;
}

/** A run's outputs. What a widget captures is stored in the cell if the widget was not yet on the page. */
export function outputsLike(
  stored: readonly Output[],
  { collector }: CellRun
): Output[] {
  const own = collector.cell.outputs();
  return stored.length > own.length ? [...collector.captured(), ...own] : own;
}

/** All that a verification has seen. */
export interface Evidence {
  cells: readonly CodeCell[];
  /** The values in the user's kernel. */
  own: Summary | undefined;
  first: Run;
  repeats: readonly Run[];
}

interface Options {
  kernel: CleanKernel;
  /** Whether a refusal in a cell's output may be the confinement's. */
  confined: boolean;
  /** The index of the cell after which the kernel's values are summarized. */
  summarizeAfter: number;
  signal: AbortSignal;
  onCell?: (index: number, run: CellRun) => Promise<void>;
}

/** One run of the notebook from top to bottom, past errors. */
export class Run {
  /** By the cell's index. A cell that was skipped or not reached has none. */
  readonly cells: (CellRun | undefined)[] = [];
  values: Summary | undefined;
  /** What ended the run early, since the user has not agreed to it. */
  stopped: Effect | undefined;

  constructor(private readonly options: Options) {}

  /** Rejects on Stop. */
  async through(cells: readonly CodeCell[]): Promise<void> {
    const { kernel, summarizeAfter, signal, onCell } = this.options;
    for (const [index, cell] of cells.entries()) {
      signal.throwIfAborted();
      if (!isMarked(cell, 'skip')) {
        const run = await untilAborted(this.runCell(cell), signal);
        this.stopped = this.effectOf(cell, run);
        if (this.stopped) {
          return;
        }
        this.cells[index] = run;
        await onCell?.(index, run);
        if (run.ending === 'kernel-lost' || run.ending === 'locked') {
          return;
        }
      }
      if (index === summarizeAfter) {
        const counted = cells.map(({ source }, at) => ({
          source,
          executionCount: this.cells[at]?.executionCount
        }));
        const summary = summarize(kernel.call, counted);
        this.values = await untilAborted(summary, signal);
      }
    }
  }

  private async runCell({ source }: CodeCell): Promise<CellRun> {
    const { kernel } = this.options;
    const collector = new Collector(LIMITS);
    const period = { start: Date.now(), end: Date.now() };
    const run: CellRun = { ending: 'ok', collector, period };
    const earlier = this.cells.filter(it => it?.collector.cell.updatable);
    const listener = (message: KernelMessage): void => {
      collector.add(message);
      earlier.forEach(it => it?.collector.updateDisplay(message));
      if ('execution_count' in message.content) {
        run.executionCount = Number(message.content.execution_count);
      }
    };
    if (source.trim()) {
      run.ending = await kernel.execute(source, listener);
      period.end = Date.now();
      run.observed = await observe(kernel);
    }
    if (typeof run.ending === 'object' && foundLocked([run.ending])) {
      run.ending = 'locked';
    }
    return run;
  }

  private effectOf(cell: CodeCell, run: CellRun): Effect | undefined {
    const { ending, observed, collector } = run;
    if (observed?.stopped) {
      return { ...observed.stopped, cell };
    }
    const failures = typeof ending === 'object' ? [ending] : [];
    const target =
      observed &&
      this.options.confined &&
      refusalIn([...failures, ...collector.all()], cell);
    return target ? { kind: 'native', target, cell } : undefined;
  }
}
