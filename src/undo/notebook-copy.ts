import { RunRecord } from '../task/undo-facts';
import { RUN_METADATA } from '../notebook/cell';
import {
  CellChange,
  reordered,
  WholeCell,
  wholeCell
} from '../notebook/change';
import { Notebook } from '../workspace/workspace';
import { Conflicts, Subject } from './conflict';
import { SavedCells } from './saved-cells';

type Metadata = WholeCell['metadata'];

/** A copy of a notebook, on which steps are undone from the latest back before anything is written. */
export class NotebookCopy {
  /** The notebook as it is. */
  readonly present: readonly WholeCell[];
  cells: WholeCell[];
  exists: boolean;
  /** The cells that have been given a place. The others keep their order. */
  readonly placed = new Set<string>();
  private readonly running: Set<string>;
  /** Earlier outputs of cells that the user has run since. They return only with an earlier source. */
  private readonly superseded = new Map<string, WholeCell>();

  constructor(
    /** Absent for the task's own. */
    readonly path: string | undefined,
    readonly live: Notebook | undefined,
    private readonly conflicts: Conflicts
  ) {
    const cells = live?.cells() ?? [];
    this.present = cells.map(cell => wholeCell.parse(cell.toJSON()));
    this.cells = [...this.present];
    this.exists = live !== undefined;
    this.running = new Set(cells.filter(it => it.running).map(it => it.id));
  }

  undoRun(
    { cells: ids, counts }: RunRecord,
    saved: SavedCells | undefined
  ): void {
    for (const cell of this.cells) {
      if (!ids.includes(cell.id) || cell.cell_type !== 'code') {
        continue;
      }
      const before = saved?.cells.find(({ id }) => id === cell.id) ?? {
        ...cell,
        outputs: [],
        execution_count: null,
        metadata: { trusted: cell.metadata.trusted }
      };
      const left = counts?.[cell.id];
      const rerun = left !== undefined && left !== cell.execution_count;
      if (rerun || this.superseded.has(cell.id)) {
        this.superseded.set(cell.id, before);
      } else {
        this.setOutputs(before);
      }
    }
  }

  /** Undoes one step's changes, given in the order in which they were made. */
  undoChanges(
    changes: readonly CellChange[],
    saved: SavedCells | undefined
  ): void {
    const order = saved?.order ?? [];
    const left = changes.reduce(reordered, order);
    const now = this.cells.map(cell => cell.id);
    const returning: WholeCell[] = [];
    for (const change of changes.toReversed()) {
      const cell = this.find(change.cellId);
      if (change.kind === 'delete') {
        const whole = saved?.cells.find(({ id }) => id === change.cellId);
        returning.push(...(whole && !cell ? [whole] : []));
      } else if (cell && change.kind === 'move') {
        const stayed = sameNeighbour(cell.id, now, left);
        returning.push(...(stayed || this.yieldsPlace(cell) ? [cell] : []));
      } else if (cell && change.kind !== 'move') {
        const before = change.kind === 'edit' ? change.before : null;
        this.undoSource(cell, before, change.after);
      }
    }
    this.putBack(returning, order);
    if (left.length === 0 && returning.length > 0) {
      this.dropFiller(order);
    }
  }

  private find(id: string): WholeCell | undefined {
    return this.cells.find(cell => cell.id === id);
  }

  private update(id: string, fields: Partial<WholeCell>): void {
    this.cells = this.cells.map(it =>
      it.id === id ? { ...it, ...fields } : it
    );
  }

  private setOutputs(from: WholeCell): void {
    const { id, outputs, execution_count, metadata } = from;
    if (!this.running.has(id) && this.find(id)?.cell_type === 'code') {
      const own = this.find(id)?.metadata ?? {};
      this.update(id, {
        outputs,
        execution_count,
        metadata: withRunMetadata(own, metadata)
      });
    }
  }

  private undoSource(
    cell: WholeCell,
    before: string | null,
    after: string
  ): void {
    const { id, metadata } = cell;
    const subject = this.subject('cell', cell);
    const locked = metadata[before === null ? 'deletable' : 'editable'];
    if (
      locked === false &&
      cell.source !== before &&
      !this.conflicts.yields(subject, cell.source, before)
    ) {
      return;
    }
    const source = this.conflicts.revert(subject, cell.source, {
      before,
      after
    });
    if (source === null) {
      this.cells = this.cells.filter(other => other.id !== id);
    } else if (source !== cell.source) {
      this.update(id, { source });
      this.setOutputs(this.superseded.get(id) ?? cell);
      this.superseded.delete(id);
    }
  }

  private yieldsPlace(cell: WholeCell): boolean {
    const { source } = cell;
    return this.conflicts.yields(this.subject('place', cell), source, source);
  }

  private subject(kind: 'cell' | 'place', cell: WholeCell): Subject {
    const { id: name, cell_type: cellType } = cell;
    return { kind, notebook: this.path, name, cellType };
  }

  /** Puts each cell below the nearest one that was above it in `order` and is still there. */
  private putBack(cells: readonly WholeCell[], order: readonly string[]): void {
    const returning = new Map(cells.map(cell => [cell.id, cell]));
    this.cells = this.cells.filter(({ id }) => !returning.has(id));
    const staying = new Set(this.cells.map(({ id }) => id));
    let above: string | undefined;
    for (const id of order) {
      const cell = returning.get(id);
      if (cell) {
        const index = this.cells.findIndex(other => other.id === above);
        this.cells.splice(index + 1, 0, cell);
        this.placed.add(id);
      }
      above = cell || staying.has(id) ? id : above;
    }
  }

  /** JupyterLab gives a notebook that has lost all its cells a blank one. */
  private dropFiller(order: readonly string[]): void {
    const filler = this.cells.find(it => !order.includes(it.id) && isBlank(it));
    this.cells = this.cells.filter(cell => cell !== filler);
  }
}

/** A cell's metadata, with what a run sets as it is in `from`. */
function withRunMetadata(own: Metadata, from: Metadata): Metadata {
  return Object.fromEntries([
    ...Object.entries(own).filter(([key]) => !RUN_METADATA.includes(key)),
    ...Object.entries(from).filter(
      ([key, value]) => RUN_METADATA.includes(key) && value !== undefined
    )
  ]);
}

export function isBlank({ source, outputs = [] }: WholeCell): boolean {
  return source.trim() === '' && outputs.length === 0;
}

/** Whether a cell has the same neighbour, above or below, among those that both orders know. */
function sameNeighbour(id: string, one: string[], other: string[]): boolean {
  const neighbour = (of: string[], among: string[], by: number): unknown => {
    const known = new Set(among);
    const common = of.filter(it => known.has(it));
    return common[common.indexOf(id) + by];
  };
  return [-1, 1].some(
    by => neighbour(one, other, by) === neighbour(other, one, by)
  );
}
