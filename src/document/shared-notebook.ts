import type { YNotebook } from '@jupyter/ydoc';
import { Refusal } from '../base/errors';
import type { StaleText } from '../figures/tracker';
import { LiveKernel } from '../kernel-client/live/live-kernel';
import { Passwords } from '../kernel-client/live/passwords';
import { Cell } from '../notebook/cell';
import { CellWrite } from '../notebook/change';
import {
  KeptRun,
  Kernel,
  Run,
  RunMetadata,
  RunOutcome
} from '../notebook/kernel';
import { Output } from '../notebook/output';
import { Shield } from '../privacy/shield';
import type { Dataflow } from '../staleness/dataflow';
import { Runs } from '../staleness/runs';
import { Verifier } from '../verify/verifier';
import { Notebook } from '../workspace/workspace';
import { asCode, readCell } from './cell';
import { Holder } from './document';
import { NotebookWatch } from './notebook-watch';
import { indexOf, View, writeChange } from './write';

/** A notebook's shared model and its kernel: all that a notebook in a tab and one in a file have in common. */
export abstract class SharedNotebook implements Notebook {
  abstract readonly activeCellId: string | undefined;
  abstract readonly verifier: Verifier;
  readonly kernel: Kernel;
  protected abstract readonly view: View;
  protected readonly ownKernel: LiveKernel;
  private readonly holder: Holder;
  private readonly runs: Runs;
  private readonly guard: Shield;

  constructor(private readonly watch: NotebookWatch) {
    const { holder, runs } = watch;
    const { context } = holder;
    this.holder = holder;
    this.runs = runs;
    this.ownKernel = new LiveKernel(
      watch.kernel,
      () => context.model.sharedModel.metadata,
      () => context.path
    );
    this.guard = new Shield({
      kernel: this.ownKernel,
      runs,
      data: watch.privateData,
      parse: watch.parse,
      cells: () => watch.unshieldedCells(),
      kernelId: () => watch.kernel.connection?.id
    });
    this.kernel = this.guard.kernel;
    holder.disposed.connect(() => this.guard.dispose());
  }

  get fileTime(): number | undefined {
    return this.watch.fileTime;
  }

  get path(): string {
    return this.holder.context.path;
  }

  get passwords(): Passwords {
    return this.watch.kernel.passwords;
  }

  cells(): Cell[] {
    return this.guard.cells();
  }

  hasPrivateData(): boolean {
    return this.guard.hasPrivateData();
  }

  /** Brings what `cells` says is private up to date with their code. */
  refreshPrivacy(): Promise<void> {
    return this.guard.refresh();
  }

  dataflow(): Promise<Dataflow> {
    return this.watch.dataflow();
  }

  async staleText(): Promise<StaleText[]> {
    return (await import('./stale-text')).staleTextIn(this.holder.context);
  }

  shield(cellId: string, outputs: Output[]): Output[] {
    return this.guard.outputs(cellId, outputs);
  }

  write(change: CellWrite): string | undefined {
    const { shared } = this;
    const { model, contentsModel } = this.holder.context;
    if (model.readOnly || contentsModel?.writable === false) {
      throw new Refusal(
        `${this.path} is read-only. Ask the user to save a copy that can be changed.`
      );
    }
    writeChange(this.view, shared, change);
    this.changed(change.cellId);
    return this.keepIds();
  }

  restored(cellId: string): void {
    const cell = this.read(cellId);
    if (cell) {
      this.runs.restored(cell);
    }
  }

  runCell(id: string, metadata: RunMetadata = {}): Run {
    const cell = asCode(this.shared.getCell(indexOf(this.shared, id)));
    if (!cell) {
      return {
        done: Promise.allSettled([this.render(id)]).then(() => ({
          status: 'ok'
        })),
        outputs: () => [],
        interrupt: () => undefined,
        onInput: () => undefined
      };
    }
    const run = this.ownKernel.run({
      send: end => this.sendUnlessGone(id, metadata, end),
      isOwn: request => request.metadata.cellId === id,
      outputs: () => this.read(id)?.outputs() ?? []
    });
    // What the run has made stale is asked for as soon as it ends.
    this.watch.pythonNames?.parseAhead(cell.source);
    void run.done.then(outcome => this.afterRun(id, outcome));
    return this.guard.run(id, run);
  }

  async keptRun(): Promise<KeptRun | undefined> {
    const record = await this.ownKernel.keeper.find();
    if (!record) {
      return undefined;
    }
    const { joinInCell } = await import('./kept-run');
    const { code, cellId, label } = record.sent;
    const start = (): Run =>
      joinInCell(record, this.ownKernel, this.runs, (outputs, count) =>
        this.showKept(cellId, outputs, count)
      );
    const join = (): Run =>
      this.guard.joined(
        this.ownKernel.keeper.follow(record.request, start),
        code,
        cellId
      );
    return { label, cellId, ended: record.end !== null, join };
  }

  /** For a kept run that no call waits for. Its cell gets the output, unless it has moved on. */
  async settleKeptRun(): Promise<void> {
    const { keeper } = this.ownKernel;
    const record = await keeper.find();
    if (!record || keeper.follows(record.request)) {
      return;
    }
    const cell = asCode(this.find(record.sent.cellId ?? ''));
    const isOpen = !record.end || cell?.execution_count === null;
    if (cell?.source === record.sent.code && isOpen) {
      (await this.keptRun())?.join();
    } else if (record.end) {
      await keeper.server.discard(record.request);
    }
  }

  /** Sends a code cell to the kernel, with its id in the request's metadata, and resolves when that is done with it. */
  protected abstract send(id: string, metadata: RunMetadata): Promise<unknown>;

  /** What running does to a cell without code. */
  protected abstract render(id: string): Promise<unknown>;

  /** Called after the agent has written or run a cell. */
  protected abstract changed(id: string): void;

  /** Called when a cell that is still running has more output. */
  protected grew(id: string): void {
    this.changed(id);
  }

  /** For a cell that the kernel never ran, so that no execution count came to replace its [*]. */
  protected showIdle(id: string): void {
    const cell = asCode(this.find(id));
    if (cell) {
      cell.executionState = 'idle';
    }
  }

  protected get shared(): YNotebook {
    return this.watch.shared;
  }

  protected find(id: string): YNotebook['cells'][number] | undefined {
    return this.holder.isDisposed
      ? undefined
      : this.shared.cells.find(cell => cell.id === id);
  }

  private read(id: string): Cell | undefined {
    const cell = this.find(id);
    return cell && readCell(cell, this.ownKernel.watch);
  }

  /** `count` is undefined while the cell runs. */
  private showKept(
    cellId = '',
    outputs: unknown[],
    count?: number | null
  ): void {
    const cell = asCode(this.find(cellId));
    if (!cell) {
      return;
    }
    const { source } = cell;
    const metadata = { trusted: true };
    const run = { outputs, execution_count: count ?? null };
    const whole = {
      id: cellId,
      cell_type: 'code' as const,
      source,
      metadata,
      ...run
    };
    writeChange(this.view, this.shared, {
      kind: 'outputs',
      cellId,
      cell: whole
    });
    if (count === undefined) {
      cell.executionState = 'running';
      this.grew(cellId);
    } else {
      cell.executionState = 'idle';
      this.changed(cellId);
    }
  }

  private keepIds(): string | undefined {
    if (this.shared.nbformat_minor >= 5) {
      return undefined;
    }
    this.shared.nbformat_minor = 5;
    return 'The notebook was raised to nbformat 4.5, so that its cell ids last.';
  }

  private async sendUnlessGone(
    id: string,
    metadata: RunMetadata,
    end: (outcome: RunOutcome) => void
  ): Promise<void> {
    // The kernel may have taken a while to start.
    if (asCode(this.find(id))) {
      await this.send(id, metadata);
    }
    if (!asCode(this.find(id))) {
      end({
        status: this.holder.isDisposed ? 'notebook-closed' : 'cell-deleted'
      });
    }
  }

  private afterRun(id: string, { status }: RunOutcome): void {
    if (asCode(this.find(id))) {
      if (status === 'not-run') {
        this.showIdle(id);
      }
      this.changed(id);
    }
  }
}
