import type { CellChange, ISharedCell } from '@jupyter/ydoc';
import { NotebookPanel } from '@jupyterlab/notebook';
import { TranslationBundle } from '@jupyterlab/translation';
import { lockIcon } from '@jupyterlab/ui-components';
import { Throttler } from '@lumino/polling';
import { isPrivateCell } from '../../document/cell';
import { watchCells } from '../../document/watch-cells';
import { Runs } from '../../staleness/runs';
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
  const watch = notebooks.watchOf(panel);
  let wasEverPrivate = false;
  const paint = async (): Promise<void> => {
    wasEverPrivate ||= watch.hiddenCells() !== undefined;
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
  const stop = watchCells(panel.context.model.sharedModel, (cell, change) => {
    if (wasEverPrivate ? !isOutput(change) : isNews(cell, change, watch.runs)) {
      schedule();
    }
  });
  panel.context.model.cells.changed.connect(schedule, panel);
  // A record of an earlier page load can make cells private that have no tag.
  void panel.context.ready.then(schedule);
  const { kernelChanged, statusChanged } = panel.sessionContext;
  kernelChanged.connect(schedule, panel);
  statusChanged.connect(() => wasEverPrivate && schedule(), panel);
  panel.disposed.connect(() => {
    stop();
    later.dispose();
  });
}

function isOutput(change: CellChange | undefined): boolean {
  return Boolean(change?.outputsChange ?? change?.streamOutputChange);
}

/** While nothing is private, only a tag matters, or a run that this page has not sent and noted. */
function isNews(
  { id }: ISharedCell,
  change: CellChange | undefined,
  runs: Runs
): boolean {
  const count = change?.executionCountChange?.newValue;
  return (
    !change ||
    change.metadataChange?.has('tags') === true ||
    (typeof count === 'number' && runs.all(id).at(-1)?.count !== count)
  );
}
