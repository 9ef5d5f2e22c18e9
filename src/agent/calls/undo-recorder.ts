import { untilAborted } from '../../base/abort';
import { Cell, realSource } from '../../notebook/cell';
import { newId } from '../../notebook/cell-ids';
import { messageOf } from '../../base/errors';
import { Run, RunMetadata } from '../../notebook/kernel';
import {
  Code,
  DataDiff,
  KernelSteps,
  recordsSteps
} from '../../notebook/kernel-undo';
import { CallView, CellRef } from '../../task/entry';
import { Notebook } from '../../workspace/workspace';
import { TurnContext } from '../turn-context';
import { storeSavedCells, savedCellsOf } from '../../undo/saved-cells';

interface Recording {
  run: string;
  path: string | undefined;
  notebook: Notebook;
  code: Code;
  snapshot: boolean;
  metadata?: RunMetadata;
  /** Whether any of the code has gone to the kernel. */
  sent?: boolean;
}

/** A cell's outputs on their way to the store. They are current while the kernel's `activity` is the same. */
interface Saving {
  cell: CellRef;
  activity: number;
  hash: Promise<string | undefined>;
}

/** The data diffs of runs that outlasted their calls, for a later call that waits for them. */
const late = new WeakMap<Run, Promise<DataDiff | undefined>>();

/** What a run that outlasted its call did to the data. After Stop it does not wait. */
export async function lateDiff(
  run: Run,
  signal: AbortSignal
): Promise<DataDiff | undefined> {
  const diff = late.get(run);
  return diff && untilAborted(diff, signal).catch(() => undefined);
}

/** Logs what one call's code replaces in the notebook, and has the kernel record what it does to the variables. */
export class Recorder {
  private readonly diffs: (DataDiff | undefined)[] = [];
  private readonly leftRunning: Run[];
  private recording: Recording | undefined;
  private early: Saving | undefined;

  constructor(private readonly turn: TurnContext) {
    this.leftRunning = this.unfinished;
  }

  get runMetadata(): RunMetadata | undefined {
    return this.recording?.metadata;
  }

  /** Starts to save the outputs of a cell that is going to run, so that the run need not wait for that. */
  async saveEarly({ cell, code }: CallView): Promise<void> {
    if (!cell || code === undefined) {
      return;
    }
    const notebook = await this.turn.workspace.notebook(cell.notebook);
    const { activity, status } = notebook.kernel;
    if (status === 'idle') {
      const hash = this.saveOutputs(cell.notebook, notebook, [cell.id]);
      this.early = { cell, activity, hash };
      await hash;
    }
  }

  /** Code that has been announced already, as part of a batch, needs no second snapshot. */
  async willRun(path: string | undefined, code: Code): Promise<void> {
    const { log, signal, watcher, workspace } = this.turn;
    if (this.covers(path, code)) {
      return;
    }
    await this.close();
    const notebook = await workspace.notebook(path);
    const cells = code.flatMap(({ id }) => id ?? []);
    const run = newId(16);
    const { kernel } = notebook;
    const { activity } = kernel;
    const [stored, start] = await Promise.all([
      untilAborted(this.saveOutputs(path, notebook, cells), signal),
      this.ask(notebook, signal, async steps =>
        steps.begin(run, code, await watcher.processOf(kernel))
      )
    ]);
    // A cell of the user's got in ahead of the snapshot, and has ended already.
    if (!start && kernel.activity !== activity && kernel.status === 'idle') {
      signal.throwIfAborted();
      return this.willRun(path, code);
    }
    this.recording = {
      run,
      path,
      notebook,
      code,
      snapshot: Boolean(start),
      metadata: start?.metadata
    };
    signal.throwIfAborted();
    log.add({
      type: 'run-started',
      run,
      notebook: path,
      cells,
      stored,
      process: start?.process
    });
  }

  /** Goes on with the record that an earlier driver began, unless it was ended. */
  async resume(): Promise<void> {
    const { log, workspace } = this.turn;
    const start = log.entries.findLast(
      ({ type }) => type === 'run-started' || type === 'run-ended'
    );
    if (start?.type === 'run-started') {
      const { run, notebook: path, cells, process } = start;
      const notebook = await workspace.notebook(path);
      const code = notebook
        .cells()
        .filter(({ id }) => cells.includes(id))
        .map(cell => ({ id: cell.id, source: realSource(cell) }));
      const snapshot = process !== undefined;
      this.recording = { run, path, notebook, code, snapshot, sent: true };
    }
  }

  /** Code that is announced may still be withdrawn, and then there is nothing to undo. */
  noteSent(): void {
    if (this.recording) {
      this.recording.sent = true;
    }
  }

  /** What the call did to the data. Never fails, and after Stop never waits. */
  async finish(): Promise<DataDiff | undefined> {
    await this.close();
    for (const run of this.leftRunning) {
      if (!this.unfinished.includes(run)) {
        this.diffs.push(await lateDiff(run, this.turn.signal));
      }
    }
    const data = this.diffs.flatMap(diff => diff?.data ?? []);
    const more = this.diffs.reduce((sum, diff) => sum + (diff?.more ?? 0), 0);
    return data.length > 0 ? { data, more } : undefined;
  }

  private get unfinished(): Run[] {
    return [...this.turn.unfinished.values()].map(({ run }) => run);
  }

  private saveOutputs(
    path: string | undefined,
    notebook: Notebook,
    ids: readonly string[]
  ): Promise<string | undefined> {
    const { early } = this;
    if (
      early?.activity === notebook.kernel.activity &&
      early.cell.notebook === path &&
      early.cell.id === ids.join()
    ) {
      return early.hash;
    }
    const saved = savedCellsOf(
      path,
      notebook.cells(),
      cell => ids.includes(cell.id) && hasRun(cell)
    );
    return storeSavedCells(
      this.turn.log,
      saved.cells.length > 0 ? [saved] : []
    );
  }

  private covers(path: string | undefined, code: Code): boolean {
    const { recording } = this;
    return (
      recording !== undefined &&
      recording.path === path &&
      code.every(({ id, source }) =>
        recording.code.some(it => it.id === id && it.source === source)
      )
    );
  }

  /** Ends the current record, so that the next code gets a snapshot of its own. */
  async close(): Promise<void> {
    const { recording } = this;
    this.recording = undefined;
    if (!recording) {
      return;
    }
    const run = this.turn.unfinished.get(recording.notebook.path)?.run;
    const ending = (run?.done ?? Promise.resolve())
      .then(() => this.end(recording))
      .catch(() => undefined);
    if (run) {
      late.set(run, ending);
    } else {
      this.diffs.push(await this.unlessStopped(ending));
    }
  }

  /** A record that a busy kernel cannot close now is closed by the next step or by undo. */
  private async end(recording: Recording): Promise<DataDiff | undefined> {
    const { run, notebook, code, snapshot, sent } = recording;
    const counts = Object.fromEntries(
      notebook
        .cells()
        .filter(cell => !cell.running && code.some(({ id }) => id === cell.id))
        .map(cell => [cell.id, cell.executionCount])
    );
    const { kernel } = notebook;
    const { activity } = kernel;
    const end = snapshot
      ? await this.ask(notebook, undefined, steps => steps.end(run, !sent))
      : undefined;
    if (end?.variables) {
      const { variables } = end;
      this.turn.watcher.remember({ kernel, activity, variables });
    }
    const { names, observed } = end?.recorded
      ? end
      : { names: sent || snapshot ? undefined : [], observed: undefined };
    this.turn.log.add({ type: 'run-ended', run, counts, names, observed });
    return end;
  }

  private async ask<T>(
    { kernel }: Notebook,
    signal: AbortSignal | undefined,
    question: (steps: KernelSteps) => Promise<T>
  ): Promise<T | undefined> {
    const { host } = this.turn;
    if (!recordsSteps(kernel)) {
      return undefined;
    }
    try {
      const { undoMemory } = host.settings();
      return await question(new KernelSteps(kernel, undoMemory, signal));
    } catch (error) {
      host.record(`The variables were not recorded: ${messageOf(error)}`);
      return undefined;
    }
  }

  private async unlessStopped<T>(work?: Promise<T>): Promise<T | undefined> {
    return work && untilAborted(work, this.turn.signal).catch(() => undefined);
  }
}

function hasRun(cell: Cell): boolean {
  return cell.executionCount !== null || cell.outputs().length > 0;
}
