import { NotebookPanel } from '@jupyterlab/notebook';
import { Debouncer } from '@lumino/polling';
import { Observable } from '../../base/observable';
import { staleTextIn } from '../../document/stale-text';
import { StaleText } from '../../figures/tracker';

const PAUSE_MS = 400;

/** Follows the figures in a tab's Markdown until it closes, whether or not stale cells are marked. */
export class FigureWatch extends Observable {
  stale: readonly StaleText[] = [];

  constructor(private readonly panel: NotebookPanel) {
    super();
    const { context } = panel;
    const later = new Debouncer(() => this.check(), PAUSE_MS);
    // Disposing rejects the call that is waiting.
    context.model.contentChanged.connect(
      () => void later.invoke().catch(() => undefined),
      panel
    );
    context.saveState.connect(
      (_, state) => state === 'started' && this.check(),
      panel
    );
    panel.disposed.connect(() => later.dispose());
    this.check();
  }

  private check(): void {
    const before = JSON.stringify(this.stale);
    this.stale = staleTextIn(this.panel.context);
    if (JSON.stringify(this.stale) !== before) {
      this.notify();
    }
  }
}
