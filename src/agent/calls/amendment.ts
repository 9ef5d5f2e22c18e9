import { CallView } from '../../task/entry';
import { cutMiddle } from '../../base/budget';
import { Change, isCellChange } from '../../notebook/change';
import { Observable } from '../../base/observable';
import { maskText } from '../../privacy/secrets';

const SOURCE_TOKENS = 600;

/**
 * What the user makes of a call's changes before deciding on it. They can rewrite a cell's new
 * source or leave a cell out, and never reach a cell that the call does not name.
 */
export class Amendment extends Observable {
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
