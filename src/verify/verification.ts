import { untilAborted } from '../base/abort';
import { Ask, confine, Effect } from './guard';
import { judgeCell, judgeRuns } from './judge';
import { CellResult, CodeCell } from './report';
import { CellRun, Run } from './run';
import { Subject } from './subject';
import { pending } from './tags';
import { summarize, Summary } from './values';

/** Where chance is at work, two runs may agree by accident. */
const MOST_RUNS = 5;

interface Options {
  subject: Subject;
  cells: readonly CodeCell[];
  /** What the user has agreed to. It grows with each answer. */
  allowed: Effect[];
  ask: Ask;
  signal: AbortSignal;
  onProgress: (results: readonly CellResult[], repeating: boolean) => void;
}

/** Runs a notebook in clean kernels until it is known what differs, and what merely varies. */
export class Verification {
  private results: readonly CellResult[];
  /** The values in the user's kernel. */
  private own: Summary | undefined;

  constructor(private readonly options: Options) {
    this.results = options.cells.map(pending);
  }

  /** Resolves once the last kernel is gone, with what is known if it is stopped or declined. */
  async finish(): Promise<readonly CellResult[]> {
    const { subject, cells, signal } = this.options;
    try {
      const own = summarize(subject.callOwnKernel, cells);
      this.own = await untilAborted(own, signal);
      const first = await this.firstRun();
      if (first) {
        await this.repeatWhileInDoubt(first);
      }
    } catch (error) {
      if (!signal.aborted) {
        throw error;
      }
    }
    return this.results;
  }

  /** A kernel cannot leave its confinement, so the run starts again after each consent. */
  private async firstRun(): Promise<Run | undefined> {
    const { cells, allowed, ask, signal } = this.options;
    for (;;) {
      this.show(cells.map(pending));
      const run = await this.runOnce(false);
      if (!run.stopped) {
        return run;
      }
      if (!(await untilAborted(ask(run.stopped), signal))) {
        return undefined;
      }
      allowed.push(run.stopped);
    }
  }

  private async repeatWhileInDoubt(first: Run): Promise<void> {
    const { subject, cells, allowed } = this.options;
    // What really happens outside the kernel is not repeated more often than the user was told.
    const most = allowed.length > 0 ? 2 : MOST_RUNS;
    const repeats: Run[] = [];
    for (;;) {
      const { results, inDoubt } = await judgeRuns(
        { cells, own: this.own, first, repeats },
        subject.draw
      );
      const again = inDoubt && repeats.length + 1 < most;
      this.show(results, again);
      if (!again) {
        return;
      }
      repeats.push(await this.runOnce(true));
    }
  }

  private async runOnce(repeat: boolean): Promise<Run> {
    const { subject, cells, allowed, signal } = this.options;
    const allows = (kind: Effect['kind']): boolean =>
      allowed.some(effect => effect.kind === kind);
    const kernel = await subject.startKernel();
    try {
      const run = new Run({
        kernel,
        confined: !allows('native'),
        // The user's kernel knows nothing of later cells.
        summarizeAfter: this.own?.ran.lastIndexOf(true) ?? -1,
        signal,
        onCell: repeat ? undefined : (index, it) => this.showCell(index, it)
      });
      const safe = await untilAborted(confine(kernel, allowed, repeat), signal);
      if (safe || allows('unconfined')) {
        await run.through(cells);
      } else {
        run.stopped = { kind: 'unconfined', target: '' };
      }
      return run;
    } finally {
      await kernel.shutDown();
    }
  }

  private async showCell(index: number, run: CellRun): Promise<void> {
    const { cells, subject } = this.options;
    const cell = cells[index];
    if (cell) {
      const result = await judgeCell(cell, run, [], subject.draw);
      this.show(this.results.with(index, result));
    }
  }

  private show(results: readonly CellResult[], repeating = false): void {
    this.results = results;
    this.options.onProgress(results, repeating);
  }
}
