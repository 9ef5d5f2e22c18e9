import type { ISharedCell } from '@jupyter/ydoc';
import { NotebookPanel } from '@jupyterlab/notebook';
import { AfterPause } from '../../base/after-pause';
import { Observable } from '../../base/observable';
import { FIGURES_KEY } from '../../figures/key';
import type { StaleText } from '../../figures/tracker';

const PAUSE_MS = 400;

/** Follows the figures in a tab's Markdown until it closes, whether or not stale cells are marked. */
export class FigureWatch extends Observable {
  stale: readonly StaleText[] = [];
  /** Loaded once the Markdown has a digit. */
  private texts: typeof import('../../document/stale-text') | undefined;

  constructor(private readonly panel: NotebookPanel) {
    super();
    const { context } = panel;
    const later = new AfterPause(() => this.check(), PAUSE_MS);
    context.model.contentChanged.connect(later.request, panel);
    context.saveState.connect(
      (_, state) => state === 'started' && this.check(),
      panel
    );
    panel.disposed.connect(() => later.cancel());
    this.check();
  }

  private check(): void {
    const { context } = this.panel;
    if (this.texts) {
      this.show(this.texts.staleTextIn(context));
    } else if (context.model.sharedModel.cells.some(mayHaveFigures)) {
      void this.load();
    }
  }

  private async load(): Promise<void> {
    this.texts = await import('../../document/stale-text');
    if (!this.panel.isDisposed) {
      this.check();
    }
  }

  private show(stale: StaleText[]): void {
    if (JSON.stringify(stale) !== JSON.stringify(this.stale)) {
      this.stale = stale;
      this.notify();
    }
  }
}

function mayHaveFigures(cell: ISharedCell): boolean {
  return (
    cell.cell_type === 'markdown' &&
    (/\d/.test(cell.source) || cell.getMetadata(FIGURES_KEY) !== undefined)
  );
}
