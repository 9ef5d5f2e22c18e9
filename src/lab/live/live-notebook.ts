import { YNotebook } from '@jupyter/ydoc';
import { Cell as CellWidget, CodeCell } from '@jupyterlab/cells';
import {
  INotebookCellExecutor,
  INotebookModel,
  NotebookPanel
} from '@jupyterlab/notebook';
import { Cell } from '../../notebook/cell';
import { CellWrite } from '../../notebook/change';
import type { Dataflow } from '../../staleness/dataflow';
import { Runs } from '../../staleness/runs';
import { Refusal } from '../../base/errors';
import { Kernel, Run, RunOutcome } from '../../notebook/kernel';
import { Output } from '../../notebook/output';
import { Shield } from '../../privacy/shield';
import { Verifier } from '../../verify/verifier';
import { Notebook } from '../../workspace/workspace';
import { verifierOf } from '../verify/verifiers';
import { Attention } from './attention';
import { showIdle } from './execution-state';
import { readCell } from './live-cell';
import { LiveKernel } from './live-kernel';
import { runsOf } from './run-history';
import { shieldOf } from './shield-of';
import { indexOf, writeChange } from './write';

export function closed(path: string): Refusal {
  return new Refusal(
    `The notebook ${path} is closed. Ask the user to open it again.`
  );
}

/** A notebook that is open in a tab. */
export class LiveNotebook implements Notebook {
  readonly kernel: Kernel;
  fileTime: number | undefined;
  private readonly runs: Runs;
  private readonly ownKernel: LiveKernel;
  private readonly guard: Shield;
  private readonly attention: Attention;

  constructor(
    private readonly panel: NotebookPanel,
    private readonly executor: INotebookCellExecutor,
    private readonly saveSoon: () => void
  ) {
    const { context } = panel;
    const kernel = (this.ownKernel = new LiveKernel(context));
    this.runs = runsOf(context, kernel.watch);
    this.guard = shieldOf(panel, kernel, this.runs, () =>
      Array.from(this.model.cells, cell => readCell(cell, kernel.passwords))
    );
    this.kernel = this.guard.kernel;
    this.attention = new Attention(panel);
    void context.ready.then(() => {
      this.fileTime = Date.parse(context.contentsModel?.last_modified ?? '');
    });
  }

  get path(): string {
    return this.panel.context.path;
  }

  get activeCellId(): string | undefined {
    return this.panel.isDisposed
      ? undefined
      : this.panel.content.activeCell?.model.id;
  }

  get verifier(): Verifier {
    return verifierOf(this.panel.context);
  }

  cells(): Cell[] {
    return this.guard.cells();
  }

  /** Brings what `cells` says is private up to date with their code. */
  refreshPrivacy(): Promise<void> {
    return this.guard.refresh();
  }

  dataflow(): Promise<Dataflow> {
    return this.guard.dataflow();
  }

  shield(cellId: string, outputs: Output[]): Output[] {
    return this.guard.outputs(cellId, outputs);
  }

  write(change: CellWrite): string | undefined {
    if (
      this.model.readOnly ||
      this.panel.context.contentsModel?.writable === false
    ) {
      throw new Refusal(
        `${this.path} is read-only. Ask the user to save a copy that can be changed.`
      );
    }
    writeChange(this.panel.content, this.shared, change);
    this.attention.show(change.cellId);
    this.saveSoon();
    return this.keepIds();
  }

  restored(cellId: string): void {
    const model = this.widget(cellId)?.model;
    if (model) {
      this.runs.restored(readCell(model, this.ownKernel.passwords));
    }
  }

  runCell(id: string): Run {
    const index = indexOf(this.shared, id);
    const cell = this.panel.content.widgets[index];
    if (cell && !(cell instanceof CodeCell)) {
      return this.render(cell);
    }
    const run = this.ownKernel.run({
      send: end => this.send(id, end),
      isOwn: request => request.metadata.cellId === id,
      outputs: () => {
        const model = this.widget(id)?.model;
        return model ? readCell(model, this.ownKernel.passwords).outputs() : [];
      }
    });
    void run.done.then(outcome => this.afterRun(id, outcome));
    return this.guard.run(id, run);
  }

  private get model(): INotebookModel {
    if (this.panel.isDisposed) {
      throw closed(this.path);
    }
    return this.panel.context.model;
  }

  /** Its interface leaves out the undo managers. */
  private get shared(): YNotebook {
    return this.model.sharedModel as YNotebook;
  }

  private widget(id: string): CellWidget | undefined {
    return this.panel.isDisposed
      ? undefined
      : this.panel.content.widgets.find(cell => cell.model.id === id);
  }

  private keepIds(): string | undefined {
    if (this.shared.nbformat_minor >= 5) {
      return undefined;
    }
    this.shared.nbformat_minor = 5;
    return 'The notebook was raised to nbformat 4.5, so that its cell ids last.';
  }

  /** Running a Markdown cell renders it, unless the user is editing it. That needs no kernel. */
  private render(cell: CellWidget): Run {
    const rendered = cell.editor?.hasFocus() ? undefined : this.execute(cell);
    return {
      done: Promise.allSettled([rendered]).then(() => ({ status: 'ok' })),
      outputs: () => [],
      interrupt: () => undefined,
      onInput: () => undefined
    };
  }

  private async send(
    id: string,
    end: (outcome: RunOutcome) => void
  ): Promise<void> {
    // The kernel may have taken a while to start.
    const cell = this.widget(id);
    if (!(cell instanceof CodeCell)) {
      return end(this.gone());
    }
    const keepTyping = (): void => this.attention.keepTyping();
    const { inputRequested } = cell.outputArea;
    inputRequested.connect(keepTyping);
    this.attention.show(id);
    try {
      await this.execute(cell);
    } finally {
      inputRequested.disconnect(keepTyping);
    }
    // A cell that was only moved has a new widget, and its run goes on.
    if (!this.widget(id)) {
      end(this.gone());
    }
  }

  private gone(): RunOutcome {
    return {
      status: this.panel.isDisposed ? 'notebook-closed' : 'cell-deleted'
    };
  }

  /** Unlike `NotebookActions`, the executor leaves the user's focus, mode and scrolling alone. */
  private execute(cell: CellWidget): Promise<boolean> {
    return this.executor.runCell({
      cell,
      notebook: this.model,
      notebookConfig: this.panel.content.notebookConfig,
      sessionContext: this.panel.sessionContext,
      onCellExecuted: () => undefined,
      onCellExecutionScheduled: () => undefined
    });
  }

  private afterRun(id: string, { status }: RunOutcome): void {
    const cell = this.widget(id);
    if (cell instanceof CodeCell) {
      if (status === 'not-run') {
        // No execution count came to replace the [*].
        showIdle(cell);
      }
      this.attention.show(id);
      this.saveSoon();
    }
  }
}
