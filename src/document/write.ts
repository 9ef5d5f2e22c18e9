import type { YBaseCell, YCodeCell, YNotebook } from '@jupyter/ydoc';
import type { ICell, ICodeCell } from '@jupyterlab/nbformat';
import { RUN_METADATA } from '../notebook/cell';
import type { CellWrite } from '../notebook/change';
import { Refusal } from '../base/errors';
import { asCode } from './cell';

type Undoable = Pick<YBaseCell<never>, 'undoManager'>;

/** What shows a notebook. Each method makes the edit that it is given, and looks after the widgets. */
export interface View {
  removing(index: number, edit: () => void): void;
  moving(from: number, to: number, edit: () => void): void;
  replacingOutputs(index: number, trusted: boolean, edit: () => void): void;
}

/** Applies a change to the shared model, as one undo step and without moving the user. */
export function writeChange(
  view: View,
  model: YNotebook,
  change: CellWrite
): void {
  const { cellId: id } = change;
  const below = (place: string | null): number =>
    place === null ? 0 : indexOf(model, place) + 1;
  switch (change.kind) {
    case 'insert':
      return asUndoStep(model, () =>
        model.insertCell(below(change.place), {
          id,
          cell_type: change.cellType,
          source: change.after,
          metadata: {
            ...change.metadata,
            // As in JupyterLab, a new cell has no outputs to distrust.
            ...(change.cellType === 'code' && { trusted: true })
          }
        })
      );
    case 'edit':
      return editSource(view, model, indexOf(model, id), change.after);
    case 'move':
      return move(view, model, indexOf(model, id), below(change.after));
    case 'delete': {
      const index = indexOf(model, id);
      return asUndoStep(model, () =>
        view.removing(index, () => model.deleteCell(index))
      );
    }
    case 'restore':
      return asUndoStep(model, () =>
        model.insertCell(below(change.place), change.cell as ICell)
      );
    case 'outputs': {
      const index = indexOf(model, id);
      const [cell, saved] = [
        asCode(model.getCell(index)),
        change.cell as ICodeCell
      ];
      return view.replacingOutputs(
        index,
        saved.metadata.trusted === true,
        () => cell && setOutputs(cell, saved)
      );
    }
  }
}

function setOutputs(cell: YCodeCell, saved: ICodeCell): void {
  for (const key of RUN_METADATA) {
    const value = saved.metadata[key];
    if (value === undefined) {
      cell.deleteMetadata(key);
    } else {
      cell.setMetadata(key, value);
    }
  }
  cell.setOutputs(saved.outputs);
  cell.execution_count = saved.execution_count;
}

export function indexOf(model: YNotebook, id: string): number {
  const index = model.cells.findIndex(cell => cell.id === id);
  if (index < 0) {
    throw new Refusal(
      'That cell is no longer in the notebook. Read the notebook again.'
    );
  }
  return index;
}

/** Edits that follow each other closely would otherwise merge with the user's. */
function asUndoStep({ undoManager }: Undoable, edit: () => unknown): void {
  undoManager?.stopCapturing();
  edit();
  undoManager?.stopCapturing();
}

/**
 * An editor counts CRLF as one character and the model as two, so an edit would land at different
 * places in them. Only a new cell gets a new editor.
 */
function editSource(
  view: View,
  model: YNotebook,
  index: number,
  source: string
): void {
  const cell = model.getCell(index);
  if (cell.source !== source && (cell.source + source).includes('\r')) {
    recreate(view, model, { from: index, to: index, source });
  } else {
    setSource(cell, source);
  }
}

/** Replaces only what differs, so that a cursor elsewhere in the cell stays where it is. */
function setSource(cell: YNotebook['cells'][number], source: string): void {
  const [before, after] = [[...cell.source], [...source]];
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) {
    start++;
  }
  let end = 0;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) {
    end++;
  }
  const offset = (count: number): number =>
    before.slice(0, count).join('').length;
  asUndoStep(cell, () =>
    cell.updateSource(
      offset(start),
      offset(before.length - end),
      after.slice(start, after.length - end).join('')
    )
  );
}

function move(view: View, model: YNotebook, from: number, gap: number): void {
  const to = gap > from ? gap - 1 : gap;
  if (to !== from) {
    recreate(view, model, { from, to, source: model.getCell(from).source });
  }
}

/** In two transactions: within one, as in `moveCell`, the view loses track of its active cell. */
function recreate(
  view: View,
  model: YNotebook,
  { from, to, source }: { from: number; to: number; source: string }
): void {
  const cell = model.getCell(from);
  if (cell.cell_type === 'code' && cell.executionState === 'running') {
    throw new Refusal(
      'That cell is running, and would lose its output. Try again when it has finished.'
    );
  }
  const copy = { ...cell.toJSON(), source };
  asUndoStep(model, () =>
    view.moving(from, to, () => {
      model.deleteCell(from);
      model.insertCell(to, copy);
    })
  );
}
