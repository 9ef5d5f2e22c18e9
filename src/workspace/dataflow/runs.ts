/** What a cell's outputs came from. Of two runs, the later has the greater `time`. */
export interface CellRun {
  source: string;
  time: number;
  failed?: boolean;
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
  private readonly byCell = new Map<string, Map<number, CellRun>>();
  private readonly undos: number[] = [];
  /** The counts of the runs that others, such as a collaborator, have sent to this kernel. */
  private readonly foreign = new Set<number>();
  private era = 0;
  private now = 0;

  /** Execution counts start again. */
  nextKernel(): void {
    this.era += ERA;
    this.foreign.clear();
  }

  sentByOthers(count: number): void {
    this.foreign.add(count);
  }

  /** The kernel's variables have been put back to some earlier state. */
  undone(): void {
    this.undos.push(this.now);
  }

  record(id: string, count: number, source: string, era = this.era): CellRun {
    const run = { source, time: era + count };
    const runs = this.byCell.get(id) ?? new Map<number, CellRun>();
    runs.delete(count);
    const kept = [...runs.set(count, run)].slice(-RUNS_KEPT);
    this.byCell.set(id, new Map(kept));
    this.now = Math.max(this.now, run.time);
    return run;
  }

  /** A run that was not watched, such as one from the file, is taken to be of the present source. */
  of({ id, source, executionCount: count }: Counted): CellRun | undefined {
    if (count === null) {
      return this.all(id).at(-1);
    }
    const era = this.foreign.has(count) ? this.era : 0;
    return (
      this.byCell.get(id)?.get(count) ?? this.record(id, count, source, era)
    );
  }

  /** The runs of deleted cells, and the earlier runs of the others, given each present cell's last run. */
  past(present: ReadonlyMap<string, CellRun | undefined>): PastRun[] {
    return [...this.byCell.keys()].flatMap(cellId => {
      const last = present.get(cellId);
      return this.all(cellId)
        .filter(run => !run.failed && (!last || run.time < last.time))
        .map(run => {
          const until = this.undos.find(time => time >= run.time) ?? Infinity;
          const repeated = run.source === last?.source;
          return { ...run, cellId, until, repeated };
        });
    });
  }

  /** A cell's known runs, oldest first. */
  all(id: string): CellRun[] {
    return [...(this.byCell.get(id)?.values() ?? [])];
  }
}
