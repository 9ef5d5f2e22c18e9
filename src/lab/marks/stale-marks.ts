import { isCodeCellModel } from '@jupyterlab/cells';
import { NotebookPanel } from '@jupyterlab/notebook';
import { TranslationBundle } from '@jupyterlab/translation';
import { errorIcon, historyIcon } from '@jupyterlab/ui-components';
import { Signal } from '@lumino/signaling';
import { AfterPause } from '../../base/after-pause';
import type { StaleFigure } from '../../figures/follow';
import type { Dataflow } from '../../staleness/dataflow';
import type { Cause, MissingName } from '../../staleness/staleness';
import { watchCells } from '../../document/watch-cells';
import { Notebooks } from '../notebooks';
import { FigureWatch } from './figure-watch';
import { setMark } from './mark';

/** The pause in typing or running after which the marks follow. */
const PAUSE_MS = 400;
const NAMES_TOLD = 3;

/** Keeps the marks of one view of a notebook up to date, until it is disposed. */
export class StaleMarks {
  private readonly later = new AfterPause(() => void this.refresh(), PAUSE_MS);
  private readonly stopWatching: () => void;
  private readonly stopFollowing: () => void;
  private refreshes = 0;
  private isDisposed = false;
  private flow: Dataflow | undefined;

  constructor(
    private readonly panel: NotebookPanel,
    private readonly notebooks: Notebooks,
    private readonly figures: FigureWatch,
    private readonly trans: TranslationBundle
  ) {
    const { content, context, sessionContext } = panel;
    this.stopWatching = watchCells(context.model.sharedModel, (_, change) => {
      // Output that streams in would put the marks off for as long as it lasts.
      if (
        change?.sourceChange ??
        change?.executionCountChange ??
        change?.executionStateChange
      ) {
        this.later.request();
      }
    });
    context.model.cells.changed.connect(this.later.request, this);
    this.stopFollowing = figures.subscribe(() => this.paint());
    content.activeCellChanged.connect(() => this.paint(), this);
    sessionContext.kernelChanged.connect(this.later.request, this);
    // Each answer of the kernel tells whether a module of the user's has changed.
    sessionContext.statusChanged.connect(this.later.request, this);
    this.later.request();
  }

  /** Has the kernel look at the user's modules, if it has any and Sidecell observes it. */
  onFileSaved(): void {
    if (this.notebooks.watchOf(this.panel).runs.modules) {
      void Promise.all([
        import('../../staleness/bound'),
        this.notebooks.of(this.panel)
      ]).then(([{ boundIn }, { kernel }]) =>
        boundIn(kernel, new AbortController().signal)
      );
    }
  }

  dispose(): void {
    this.stopWatching();
    this.stopFollowing();
    Signal.clearData(this);
    this.later.cancel();
    this.isDisposed = true;
    this.flow = undefined;
    this.paint();
  }

  private async refresh(): Promise<void> {
    const turn = ++this.refreshes;
    const watch = this.notebooks.watchOf(this.panel);
    // This fails once the notebook is closed.
    const flow = await watch.dataflow().catch(() => undefined);
    if (turn === this.refreshes && !this.isDisposed) {
      this.flow = flow;
      this.paint();
    }
  }

  private paint(): void {
    const { flow } = this;
    const { content, isDisposed } = this.panel;
    const cells = isDisposed ? [] : content.widgets;
    const counts = new Map(
      cells.map(({ model }) => [
        model.id,
        isCodeCellModel(model) ? model.executionCount : null
      ])
    );
    const label = (id: string): string => {
      const count = counts.get(id);
      return count
        ? this.trans.__('cell [%1]', count)
        : this.trans.__('a cell that has not run');
    };
    const texts = this.isDisposed ? [] : this.figures.stale;
    const quoted = new Map(texts.map(({ id, figures }) => [id, figures]));
    for (const cell of cells) {
      const { id } = cell.model;
      const cause = flow?.stale.get(id);
      // Half of a name is no fault while it is being typed.
      const typing =
        cell === content.activeCell &&
        (cause?.kind === 'edited' || !counts.get(id));
      const missing = typing ? [] : (flow?.missing.get(id) ?? []);
      const tooltip = [
        ...(cause ? [this.causeText(cause, label)] : []),
        ...this.figureTexts(quoted.get(id) ?? [], label),
        ...missing.slice(0, NAMES_TOLD).map(name => this.missingText(name))
      ].join('\n');
      const icon = missing.length > 0 ? errorIcon : historyIcon;
      setMark(cell, 'stale', tooltip ? { icon, tooltip } : undefined);
    }
  }

  private causeText(cause: Cause, label: (id: string) => string): string {
    const { trans } = this;
    switch (cause.kind) {
      case 'edited':
        return trans.__('Stale: edited since it ran.');
      case 'module':
        return trans.__('Stale: %1 has changed since it ran.', cause.file);
      case 'deleted':
        return trans.__(
          'Stale: it had %1 from code that has been deleted.',
          cause.name
        );
      case 'repeated':
        return trans.__(
          'Stale: it had %1 as its own earlier run had changed it.',
          cause.name
        );
      case 'rerun':
        return trans.__(
          'Stale: %1 has been set since, by %2.',
          cause.name,
          label(cause.from)
        );
      case 'pending':
        return trans.__(
          'Stale: %1 comes from %2 and is out of date.',
          cause.name,
          label(cause.from)
        );
      case 'out-of-order':
        return trans.__(
          'Stale: it had %1 from %2, which ran out of order.',
          cause.name,
          label(cause.from)
        );
    }
  }

  private figureTexts(
    figures: readonly StaleFigure[],
    label: (id: string) => string
  ): string[] {
    const { trans } = this;
    return figures.map(({ stated, now, cellId }) =>
      now
        ? trans.__('Stale: %1 is now %2 in %3.', stated, now, label(cellId))
        : trans.__('Stale: %1 is no longer shown by %2.', stated, label(cellId))
    );
  }

  private missingText({ name, below }: MissingName): string {
    return below
      ? this.trans.__('%1 is used here, but only defined further down.', name)
      : this.trans.__('No cell above defines %1.', name);
  }
}
