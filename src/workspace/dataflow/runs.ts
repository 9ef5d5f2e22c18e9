/** What a cell's outputs came from. Of two runs, the later has the greater `time`. */
export interface CellRun {
  source: string;
  time: number;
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
  private readonly removals = new Map<string, number>();
  private era = 0;
  private now = 0;

  /** Execution counts start again. */
  nextKernel(): void {
    this.era += ERA;
  }

  record(id: string, count: number, source: string): CellRun {
    const run = { source, time: this.era + count };
    const runs = this.byCell.get(id) ?? new Map<number, CellRun>();
    runs.delete(count);
    const kept = [...runs.set(count, run)].slice(-RUNS_KEPT);
    this.byCell.set(id, new Map(kept));
    this.now = Math.max(this.now, run.time);
    return run;
  }

  /** A run that was not watched, such as one from the file, is taken to be of the present source. */
  of({ id, source, executionCount: count }: Counted): CellRun | undefined {
    return count === null
      ? this.latest(id)
      : (this.byCell.get(id)?.get(count) ?? this.record(id, count, source));
  }

  /** The last runs of the cells that are no longer among these, and when they were first missed. */
  gone(cells: readonly Counted[]): (CellRun & { id: string; until: number })[] {
    const present = new Set(cells.map(cell => cell.id));
    present.forEach(id => this.removals.delete(id));
    return [...this.byCell.keys()].flatMap(id => {
      const run = present.has(id) ? undefined : this.latest(id);
      if (!run) {
        return [];
      }
      const until = this.removals.get(id) ?? this.now;
      this.removals.set(id, until);
      return [{ ...run, id, until }];
    });
  }

  /** Every source that a cell is known to have run with. */
  sources(id: string): string[] {
    return [...(this.byCell.get(id)?.values() ?? [])].map(run => run.source);
  }

  private latest(id: string): CellRun | undefined {
    return [...(this.byCell.get(id)?.values() ?? [])].at(-1);
  }
}
