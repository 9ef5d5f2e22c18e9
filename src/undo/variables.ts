import { Limit, RunRecord } from '../task/undo-facts';
import { within } from '../base/abort';
import { newId } from '../notebook/cell-ids';
import { KernelSteps, recordsSteps, Reversal } from '../notebook/kernel-undo';
import { Notebook } from '../workspace/workspace';
import { UndoHost } from './host';
import { Conflicts, Subject } from './conflict';

/** Long enough for interrupted code to end. */
export const SETTLE_MS = 10_000;

/** What undoing some runs does to one kernel's variables. */
export class Variables {
  private readonly runs: RunRecord[];
  private reversal: Reversal | undefined;

  constructor(
    /** Absent for the task's own. */
    readonly path: string | undefined,
    private readonly notebook: Notebook,
    runs: readonly RunRecord[],
    private readonly host: UndoHost
  ) {
    this.runs = runs.filter(
      ({ notebook, names }) => notebook === path && names?.length !== 0
    );
  }

  /** The names that come back exactly, or go because they were new. */
  get names(): string[] {
    const { restored = [], removed = [] } = this.reversal ?? {};
    const doubtful = this.unknown.flatMap(run => run.names ?? []);
    return [...restored, ...removed].filter(name => !doubtful.includes(name));
  }

  get limits(): Limit[] {
    const lost = (this.reversal?.lost ?? []).map(({ name, reason }): Limit => ({
      reason,
      names: [name]
    }));
    const unknown = this.unknown.map((run): Limit => ({
      reason: this.whyUnknown(run),
      names: run.names ?? []
    }));
    // The log has the effects of each run whose end was seen. Of the others, only the kernel knows.
    const outside: Limit[] = [...(this.reversal?.observed ?? [])];
    if (this.unknown.some(run => !run.names)) {
      outside.push({ reason: 'unobserved', names: [] });
    }
    const inKernel = [...lost, ...unknown].map(it => ({
      ...it,
      notebook: this.path
    }));
    return [...inKernel, ...outside];
  }

  /** Asks the kernel, and changes nothing. Throws if it stays busy. */
  async plan(): Promise<void> {
    const { kernel } = this.notebook;
    if (this.recorded.length === 0 || !recordsSteps(kernel)) {
      return;
    }
    const waiting = new AbortController();
    await within(kernel.settled(waiting.signal), SETTLE_MS);
    waiting.abort();
    if (kernel.status === 'busy' || kernel.status === 'starting') {
      throw new Error(
        this.host.trans.__(
          'The kernel of %1 is busy, so nothing was changed. Wait for it or interrupt it, and try again.',
          this.notebook.path
        )
      );
    }
    if (kernel.status === 'idle') {
      this.reversal = await this.steps.plan(this.recorded);
    }
  }

  /** Notes the conflicts, and gives the names whose present values are to give way. */
  weigh(conflicts: Conflicts): string[] {
    return (this.reversal?.conflicts ?? [])
      .filter(({ name, cause, now, before }) => {
        const kind = cause === 'unchecked' ? cause : 'variable';
        const subject: Subject = { kind, name, notebook: this.path };
        return conflicts.yields(subject, now, before);
      })
      .map(({ name }) => name);
  }

  /** Carries the plan out, and gives its record for a redo. Afterwards all here tells what really happened. */
  async undo(overwrite: string[]): Promise<RunRecord | undefined> {
    const planned = this.reversal;
    if (!planned || planned.unknown.length === this.recorded.length) {
      return undefined;
    }
    const run = newId(16);
    const { restored, removed, lost } = planned;
    const names = [...restored, ...removed, ...overwrite];
    names.push(...lost.map(({ name }) => name));
    try {
      this.reversal = await this.steps.undo(this.recorded, run, overwrite);
    } catch {
      const failed = names.map(name => ({ name, reason: 'failed' as const }));
      this.reversal = { ...planned, restored: [], removed: [], lost: failed };
      return undefined;
    }
    const { process } = this.reversal;
    return { run, notebook: this.path, cells: [], process, names };
  }

  private get steps(): KernelSteps {
    const { undoMemory } = this.host.settings();
    return new KernelSteps(this.notebook.kernel, undoMemory);
  }

  private get recorded(): string[] {
    return this.runs.filter(run => run.process).map(({ run }) => run);
  }

  private get unknown(): RunRecord[] {
    const { unknown } = this.reversal ?? { unknown: this.recorded };
    return this.runs.filter(it => !it.process || unknown.includes(it.run));
  }

  private whyUnknown({ process }: RunRecord): Limit['reason'] {
    if (process) {
      return process === this.reversal?.process ? 'unrecorded' : 'restarted';
    }
    return recordsSteps(this.notebook.kernel) ? 'unrecorded' : 'not-python';
  }
}
