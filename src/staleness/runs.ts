import type { Observation, OwnModules } from './observation';

/** What a cell's outputs came from. Of two runs, the later has the greater `time`. */
export interface CellRun {
  source: string;
  count: number;
  time: number;
  failed?: boolean;
  /** Absent unless Sidecell was observing the kernel. */
  observed?: Observation;
  /** Whether it was not watched and no edit has been seen since, so that an undo may reveal an earlier one. */
  assumed?: boolean;
}

/** A run that no cell shows any more. */
export interface PastRun extends CellRun {
  cellId: string;
  /** The time of the first undo that may have taken it back. */
  until: number;
  /** Whether its cell has run the same source again. If not, that code is gone. */
  repeated: boolean;
}

interface Counted {
  id: string;
  source: string;
  executionCount: number | null;
}

/** More than any kernel's execution count. */
const ERA = 2 ** 32;
/** Enough for undo to bring back a cell's earlier outputs. */
const RUNS_KEPT = 50;

/**
 * The source and the time of each run of a notebook's cells, by execution count. Outputs that an
 * undo brings back thereby have their own run again.
 */
export class Runs {
  /** The variables that change whenever they are used, such as random generators, as far as the kernel has said. */
  consumables: readonly string[] = [];
  modules: OwnModules | undefined;
  private readonly byCell = new Map<string, CellRun[]>();
  private readonly undos: number[] = [];
  /** The counts of the runs that others, such as a collaborator, have sent to this kernel. */
  private readonly foreign = new Set<number>();
  private era = 0;
  private now = 0;
  /** How many cells the kernel had run before the page began to follow it. */
  private unwatched: number | undefined;

  /** Execution counts start again. */
  nextKernel(): void {
    // The first call only sets the file's runs apart, and its kernel may be theirs.
    this.unwatched = this.era > 0 ? 0 : undefined;
    this.modules = undefined;
    this.era += ERA;
    this.foreign.clear();
  }

  /** The kernel has said how many cells it has run. */
  counted(count: number): void {
    this.unwatched ??= count;
  }

  /** Whether a cell's outputs are known to come from a kernel that is gone. */
  isFromEarlierKernel({ id, executionCount: count }: Counted): boolean {
    const run = this.all(id).findLast(it => it.count === count);
    return (
      run !== undefined &&
      run.time < this.era &&
      run.count > (this.unwatched ?? Infinity)
    );
  }

  sentByOthers(count: number): void {
    this.foreign.add(count);
  }

  /** The kernel's variables have been put back to some earlier state. */
  undone(): void {
    this.undos.push(this.now);
  }

  /** An undo has put back this cell's source or outputs, which belong together. */
  restored({ id, source, executionCount: count }: Counted): void {
    // Counts start again in each kernel, so the undone run may have had the same one.
    const alike = this.all(id).filter(run => run.count === count);
    const own =
      alike.findLast(run => run.source === source) ??
      alike.find(run => run.assumed);
    if (own) {
      const others = this.all(id).filter(run => run !== own);
      this.byCell.set(id, [...others, { ...own, source, assumed: false }]);
    }
  }

  record(id: string, count: number, source: string): CellRun {
    return this.add(id, { source, count, time: this.era + count });
  }

  /** A run that was not watched, such as one from the file, is taken to be of the present source. */
  of({ id, source, executionCount: count }: Counted): CellRun | undefined {
    if (count === null) {
      return this.all(id).at(-1);
    }
    const time = (this.foreign.has(count) ? this.era : 0) + count;
    const run =
      this.all(id).findLast(it => it.count === count) ??
      this.add(id, { source, count, time, assumed: true });
    run.assumed &&= run.source === source;
    return run;
  }

  /** The runs of deleted cells, and the earlier runs of the others, given each present cell's last run. */
  past(present: ReadonlyMap<string, CellRun | undefined>): PastRun[] {
    return [...this.byCell.keys()].flatMap(cellId => {
      const last = present.get(cellId);
      return this.all(cellId)
        .filter(run => !run.failed || run.observed)
        .filter(run => !last || run.time < last.time)
        .map(run => {
          const until = this.undos.find(time => time >= run.time) ?? Infinity;
          const repeated = run.source === last?.source;
          return { ...run, cellId, until, repeated };
        });
    });
  }

  /** A cell's known runs. The one that it shows is the last with its count. */
  all(id: string): readonly CellRun[] {
    return this.byCell.get(id) ?? [];
  }

  private add(id: string, run: CellRun): CellRun {
    this.byCell.set(id, [...this.all(id), run].slice(-RUNS_KEPT));
    this.now = Math.max(this.now, run.time);
    return run;
  }
}
