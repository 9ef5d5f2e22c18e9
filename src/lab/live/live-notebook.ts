import { Cell as CellWidget, CodeCell } from '@jupyterlab/cells';
import { NotebookPanel } from '@jupyterlab/notebook';
import { SharedNotebook } from '../../document/shared-notebook';
import { View } from '../../document/write';
import { RunMetadata } from '../../notebook/kernel';
import { Drawing } from '../../notebook/output';
import { Verifier } from '../../verify/verifier';
import { verifierOf } from '../verify/verifiers';
import { Attention } from './attention';
import { viewOf } from './cell-widgets';
import { clearPrompt } from './execution-state';
import { sendingMetadata } from './request-metadata';
import { TabWatch } from './tab-watch';

const notebooks = new WeakMap<TabWatch, LiveNotebook>();

/** The notebook that a tab shows, as the agent works on it. */
export function liveNotebookOf(tab: TabWatch): LiveNotebook {
  const notebook = notebooks.get(tab) ?? new LiveNotebook(tab);
  notebooks.set(tab, notebook);
  return notebook;
}

/** A notebook that is open in a tab. */
export class LiveNotebook extends SharedNotebook {
  protected readonly view: View;
  private readonly panel: NotebookPanel;
  private readonly attention: Attention;

  constructor(private readonly tab: TabWatch) {
    super(tab);
    this.panel = tab.panel;
    this.view = viewOf(tab.panel.content);
    this.attention = new Attention(tab.panel);
  }

  get activeCellId(): string | undefined {
    return this.panel.isDisposed
      ? undefined
      : this.panel.content.activeCell?.model.id;
  }

  get verifier(): Verifier {
    return verifierOf(this.panel.context);
  }

  async drawings(cellId: string, patienceMs: number): Promise<Drawing[]> {
    const { drawingsOf } = await import('./drawings');
    const cell = this.panel.isDisposed ? undefined : this.widget(cellId);
    return cell instanceof CodeCell ? drawingsOf(cell, patienceMs) : [];
  }

  protected changed(id: string): void {
    if (this.widget(id)) {
      void this.attention.show(id);
    } else {
      this.attention.keepCellsInView();
    }
    this.tab.saveSoon();
  }

  /** The user may have scrolled elsewhere, and is not brought back every second. */
  protected override grew(): void {
    this.tab.saveSoon();
  }

  protected override showIdle(id: string): void {
    super.showIdle(id);
    const cell = this.widget(id);
    if (cell instanceof CodeCell) {
      clearPrompt(cell);
    }
  }

  /** Running a Markdown cell renders it, unless the user is editing it. */
  protected async render(id: string): Promise<void> {
    const cell = this.widget(id);
    if (cell && !cell.editor?.hasFocus()) {
      await this.execute(cell);
    }
  }

  protected async send(id: string, metadata: RunMetadata): Promise<void> {
    const cell = this.widget(id);
    if (!(cell instanceof CodeCell)) {
      return;
    }
    const keepTyping = (): void => this.attention.keepTyping();
    const { inputRequested } = cell.outputArea;
    inputRequested.connect(keepTyping);
    void this.attention.show(id);
    try {
      await this.execute(
        cell,
        sendingMetadata(this.panel.sessionContext, metadata)
      );
    } finally {
      inputRequested.disconnect(keepTyping);
    }
  }

  private widget(id: string): CellWidget | undefined {
    return this.panel.content.widgets.find(cell => cell.model.id === id);
  }

  /** Unlike `NotebookActions`, the executor leaves the user's focus, mode and scrolling alone. */
  private execute(
    cell: CellWidget,
    sessionContext = this.panel.sessionContext
  ): Promise<boolean> {
    return this.tab.executor.runCell({
      cell,
      notebook: this.panel.context.model,
      notebookConfig: this.panel.content.notebookConfig,
      sessionContext,
      onCellExecuted: () => undefined,
      onCellExecutionScheduled: () => undefined
    });
  }
}
