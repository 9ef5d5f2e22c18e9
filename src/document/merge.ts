import type { YNotebook } from '@jupyter/ydoc';
import type { ICell, INotebookContent } from '@jupyterlab/nbformat';
import { JSONExt, PartialJSONValue } from '@lumino/coreutils';
import { RUN_METADATA } from '../notebook/cell';
import { CellWrite, wholeCell, WholeCell } from '../notebook/change';
import { textOf } from '../notebook/output';
import { asCode } from './cell';
import { LastSaved, SavedCell, stateOfFile } from './last-saved';
import { View, writeChange } from './write';

type SharedCell = YNotebook['cells'][number];

/** Which side has the user's own edits. It wins where both have changed the same thing. */
export type ByHand = 'model' | 'file';

interface HasMetadata {
  setMetadata(key: string, value: PartialJSONValue): void;
  deleteMetadata(key: string): void;
}

/** Takes into a notebook what somebody else has saved to its file since `base`. */
export function mergeFile(
  view: View,
  model: YNotebook,
  base: LastSaved,
  file: INotebookContent,
  byHand: ByHand
): void {
  const ids = new Set(file.cells.map(({ id }) => id));
  if (ids.has(undefined) || ids.size < file.cells.length) {
    throw new Error('It was saved without an id for each cell.');
  }
  new Merge(view, model, base, byHand).take(file);
}

class Merge {
  constructor(
    private readonly view: View,
    private readonly model: YNotebook,
    private readonly base: LastSaved,
    private readonly byHand: ByHand
  ) {}

  take(file: INotebookContent): void {
    const { base, model } = this;
    const theirs = stateOfFile(file);
    this.deleteCells(theirs);
    this.moveCells(theirs);
    const own = new Map(model.cells.map(cell => [cell.id, cell]));
    let above: string | null = null;
    for (const cell of file.cells.map(whole)) {
      above = this.takeCell(cell, own.get(cell.id), above) ? cell.id : above;
    }
    this.takeMetadata(model, base.metadata, model.metadata, file.metadata);
    model.nbformat_minor = Math.max(model.nbformat_minor, file.nbformat_minor);
  }

  /** Whether the file's value replaces the model's. */
  private wins(base: unknown, own: unknown, theirs: unknown): boolean {
    return (
      !same(theirs, base) &&
      !same(theirs, own) &&
      (this.byHand === 'file' || same(own, base))
    );
  }

  private deleteCells(theirs: LastSaved): void {
    for (const { id, source } of [...this.model.cells]) {
      const base = this.base.cells.get(id);
      if (
        base &&
        !theirs.cells.has(id) &&
        this.wins(base.source, source, null)
      ) {
        this.remove(id);
      }
    }
  }

  private moveCells(theirs: LastSaved): void {
    const order = (): string[] => this.model.cells.map(({ id }) => id);
    const own = new Set(order());
    const inAll = (id: string): boolean =>
      own.has(id) && theirs.cells.has(id) && this.base.cells.has(id);
    const wanted = [...theirs.cells.keys()].filter(inAll);
    const before = [...this.base.cells.keys()].filter(inAll);
    if (!this.wins(before, order().filter(inAll), wanted)) {
      return;
    }
    wanted.slice(1).forEach((cellId, index) => {
      const [now, after = null] = [order(), wanted[index]];
      if (now.indexOf(cellId) < now.indexOf(after ?? '')) {
        // A running cell is refused a move. Its output follows it by its id, or comes from the file.
        const cell = asCode(this.model.getCell(now.indexOf(cellId)));
        Object.assign(cell ?? {}, { executionState: 'idle' });
        this.write({
          kind: 'move',
          cellId,
          cellType: 'code',
          before: null,
          after
        });
      }
    });
  }

  /** False if the cell stays out of the notebook. */
  private takeCell(
    theirs: WholeCell,
    own: SharedCell | undefined,
    place: string | null
  ): boolean {
    const { id: cellId, cell_type: type, source } = theirs;
    const base = this.base.cells.get(cellId);
    if (!own) {
      const comes = !base || this.wins(base.source, null, source);
      if (comes) {
        this.write({ kind: 'restore', cellId, place, cell: theirs });
      }
      return comes;
    }
    if (this.wins(base?.type, own.cell_type, type)) {
      const takesSource = this.wins(base?.source, own.source, source);
      const cell = { ...theirs, source: takesSource ? source : own.source };
      this.remove(cellId);
      this.write({ kind: 'restore', cellId, place, cell });
    } else {
      this.takeParts(theirs, own, base);
    }
    return true;
  }

  /** The source comes last, since an edit may replace the cell. */
  private takeParts(
    theirs: WholeCell,
    own: SharedCell,
    base?: SavedCell
  ): void {
    const { id: cellId, cell_type: cellType, source: after } = theirs;
    const [was, is, comes] = [
      base?.metadata,
      own.getMetadata(),
      theirs.metadata
    ];
    this.takeMetadata(own, withoutRun(was), withoutRun(is), withoutRun(comes));
    if (hasOlderOutputs(own, theirs, base)) {
      this.write({ kind: 'outputs', cellId, cell: theirs });
    }
    if (this.wins(base?.source, own.source, after)) {
      if (own.cell_type !== 'code' && theirs.attachments) {
        own.setAttachments(theirs.attachments as typeof own.attachments);
      }
      this.write({ kind: 'edit', cellId, cellType, before: own.source, after });
    }
  }

  private takeMetadata(
    target: HasMetadata,
    base: Record<string, unknown>,
    own: Record<string, unknown>,
    theirs: Record<string, unknown>
  ): void {
    const keys = Object.keys({ ...base, ...theirs });
    for (const key of keys.filter(it =>
      this.wins(base[it], own[it], theirs[it])
    )) {
      if (theirs[key] === undefined) {
        target.deleteMetadata(key);
      } else {
        target.setMetadata(key, theirs[key] as PartialJSONValue);
      }
    }
  }

  private remove(cellId: string): void {
    this.write({
      kind: 'delete',
      cellId,
      cellType: 'code',
      place: null,
      before: ''
    });
  }

  private write(change: CellWrite): void {
    writeChange(this.view, this.model, change);
  }
}

/** Outputs come from the file, unless the cell has run, or been cleared, on this side. */
function hasOlderOutputs(
  own: SharedCell,
  theirs: WholeCell,
  base?: SavedCell
): boolean {
  const code = asCode(own);
  if (!code || !theirs.outputs || code.executionState === 'running') {
    return false;
  }
  const count = code.execution_count;
  return (
    count === (base?.count ?? null) &&
    !(
      count === theirs.execution_count &&
      same(code.getOutputs(), theirs.outputs)
    )
  );
}

function whole(cell: ICell): WholeCell {
  return wholeCell.parse({ ...cell, source: textOf(cell.source) });
}

function withoutRun(metadata: object = {}): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(metadata).filter(([key]) => !RUN_METADATA.includes(key))
  );
}

function same(a: unknown, b: unknown): boolean {
  return JSONExt.deepEqual(
    (a ?? null) as PartialJSONValue,
    (b ?? null) as PartialJSONValue
  );
}
