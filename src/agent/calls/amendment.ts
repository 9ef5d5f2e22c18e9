import { CallView } from '../../task/entry';
import { cutMiddle } from '../../base/budget';
import { Change, isCellChange } from '../../notebook/change';
import { Cell } from '../../notebook/cell';
import { Observable } from '../../base/observable';
import { maskText } from '../../privacy/secrets';

const SOURCE_TOKENS = 600;

/**
 * What the user makes of a call's changes before deciding on it. They can rewrite a cell's new
 * source or leave a cell out, and never reach a cell that the call does not name.
 */
export class Amendment extends Observable {
  /** Whether the user has changed one of its cells meanwhile, so that it would be refused. */
  outdated = false;
  private readonly sources = new Map<string, string>();
  private readonly dropped = new Set<string>();

  constructor(readonly proposed: CallView) {
    super();
  }

  rewrite(cellId: string, source: string): void {
    this.sources.set(cellId, source);
    this.notify();
  }

  drop(cellId: string): void {
    this.dropped.add(cellId);
    this.notify();
  }

  /** To be called when a notebook changes. `path` is absent for the task's own. */
  compareWith(cells: readonly Cell[], path: string | undefined): void {
    const { changes, code, cell } = this.view;
    const expected = changes.flatMap(it =>
      it.kind === 'edit' || it.kind === 'delete'
        ? { notebook: it.notebook, id: it.cellId, source: it.before }
        : []
    );
    const runsOnly = cell && code !== undefined && changes.length === 0;
    const here = (runsOnly ? [{ ...cell, source: code }] : expected).filter(
      it => it.notebook === path
    );
    const outdated = here.some(
      ({ id, source }) => cells.find(it => it.id === id)?.source !== source
    );
    if (here.length > 0 && outdated !== this.outdated) {
      this.outdated = outdated;
      this.notify();
    }
  }

  /** The call as it would now be applied. Code that runs a rewritten cell is that cell's new source. */
  get view(): CallView {
    const { changes, code, cell } = this.proposed;
    const running = this.rewritten.find(({ cellId }) => cellId === cell?.id);
    return {
      ...this.proposed,
      changes: changes.flatMap(change => this.amended(change)),
      code: code === undefined ? undefined : (running?.source ?? code)
    };
  }

  /** Tells the model how this differs from its call. Empty if it does not. */
  get note(): string {
    return [
      ...this.rewritten.map(
        ({ cellId, source }) =>
          `The user amended your change. Keep their version of cell ${cellId}:\n${cutMiddle(maskText(source), SOURCE_TOKENS)}\n`
      ),
      ...[...this.dropped].map(
        cellId =>
          `The user rejected your change to cell ${cellId}, which stays as it was.\n`
      )
    ].join('');
  }

  private get rewritten(): { cellId: string; source: string }[] {
    return this.proposed.changes.filter(writesSource).flatMap(change => {
      const { cellId, after } = change;
      const source = this.sources.get(cellId) ?? after;
      return source === after || this.dropped.has(cellId)
        ? []
        : [{ cellId, source }];
    });
  }

  private amended(change: Change): Change[] {
    if (isCellChange(change) && this.dropped.has(change.cellId)) {
      return [];
    }
    return writesSource(change)
      ? [{ ...change, after: this.sources.get(change.cellId) ?? change.after }]
      : [change];
  }
}

function writesSource(
  change: Change
): change is Extract<Change, { kind: 'insert' | 'edit' }> {
  return change.kind === 'insert' || change.kind === 'edit';
}
