import { NotebookPanel } from '@jupyterlab/notebook';
import { TranslationBundle } from '@jupyterlab/translation';
import { lockIcon } from '@jupyterlab/ui-components';
import { Throttler } from '@lumino/polling';
import { isPrivateCell } from '../../document/cell';
import { watchCells } from '../../document/watch-cells';
import { Notebooks } from '../notebooks';
import { setMark } from './mark';

/** While the user types or cells run, the marks follow this often. */
const INTERVAL_MS = 300;

/** Marks a notebook's private cells, and those that compute from them, until its view is closed. */
export function keepPrivateMarks(
  panel: NotebookPanel,
  notebooks: Notebooks,
  trans: TranslationBundle
): void {
  const tooltips = {
    private: trans.__(
      "Private: the model is not shown this cell, its outputs or its variables' values."
    ),
    derived: trans.__(
      "Computed from private data: the model is not shown this cell's outputs or its variables' values. Right-click to share them."
    )
  };
  let wasEverPrivate = false;
  const paint = async (): Promise<void> => {
    wasEverPrivate ||= notebooks.watchOf(panel).hiddenCells() !== undefined;
    if (!wasEverPrivate) {
      return;
    }
    const notebook = await notebooks.of(panel);
    await notebook.refreshPrivacy();
    const derived = new Set(
      notebook.cells().flatMap(cell => (cell.derived ? cell.id : []))
    );
    for (const cell of panel.content.widgets) {
      const kind = isPrivateCell(cell.model.sharedModel)
        ? 'private'
        : derived.has(cell.model.id) && 'derived';
      for (const each of ['private', 'derived'] as const) {
        const mark = { icon: lockIcon, tooltip: tooltips[each] };
        setMark(cell, each, each === kind ? mark : undefined);
      }
    }
  };
  const later = new Throttler(paint, { limit: INTERVAL_MS, edge: 'trailing' });
  // Painting fails once the notebook is closed.
  const schedule = (): void => void later.invoke().catch(() => undefined);
  const stop = watchCells(panel.context.model.sharedModel, (_, change) => {
    if (!change?.outputsChange && !change?.streamOutputChange) {
      schedule();
    }
  });
  panel.context.model.cells.changed.connect(schedule, panel);
  panel.sessionContext.statusChanged.connect(schedule, panel);
  panel.disposed.connect(() => {
    stop();
    later.dispose();
  });
}
