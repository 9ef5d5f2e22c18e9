import { YBaseCell, YNotebook } from '@jupyter/ydoc';
import {
  Cell as CellWidget,
  CodeCellModel,
  isCodeCellModel,
  MarkdownCell
} from '@jupyterlab/cells';
import { ICell, ICodeCell } from '@jupyterlab/nbformat';
import { Notebook } from '@jupyterlab/notebook';
import { RUN_METADATA } from '../../notebook/cell';
import type { CellWrite } from '../../notebook/change';
import { Refusal } from '../../base/errors';

type Undoable = Pick<YBaseCell<never>, 'undoManager'>;

/** Applies a change to the shared model, as one undo step and without moving the user. */
export function writeChange(
  view: Notebook,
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
        removing(view, index, () => model.deleteCell(index))
      );
    }
    case 'restore':
      return asUndoStep(model, () =>
        model.insertCell(below(change.place), change.cell as ICell)
      );
    case 'outputs':
      return setOutputs(
        view.widgets[indexOf(model, id)],
        change.cell as ICodeCell
      );
  }
}

function setOutputs(widget: CellWidget | undefined, cell: ICodeCell): void {
  const model = widget?.model;
  if (!(model instanceof CodeCellModel)) {
    return;
  }
  model.outputs.clear();
  // Outputs that nobody had trusted must not gain the trust of the run that replaced them.
  model.trusted = cell.metadata.trusted === true;
  for (const key of RUN_METADATA) {
    const value = cell.metadata[key];
    if (value === undefined) {
      model.deleteMetadata(key);
    } else {
      model.setMetadata(key, value);
    }
  }
  model.sharedModel.setOutputs(cell.outputs);
  model.executionCount = cell.execution_count;
  model.isDirty = false;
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
  view: Notebook,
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

function move(
  view: Notebook,
  model: YNotebook,
  from: number,
  gap: number
): void {
  const to = gap > from ? gap - 1 : gap;
  if (to !== from) {
    recreate(view, model, { from, to, source: model.getCell(from).source });
  }
}

/** In two transactions: within one, as in `moveCell`, the view loses track of its active cell. */
function recreate(
  view: Notebook,
  model: YNotebook,
  { from, to, source }: { from: number; to: number; source: string }
): void {
  const [cell, old] = [model.getCell(from), view.widgets[from]];
  if (!old) {
    return;
  }
  if (isCodeCellModel(old.model) && old.model.executionState === 'running') {
    throw new Refusal(
      'That cell is running, and would lose its output. Try again when it has finished.'
    );
  }
  const copy = { ...cell.toJSON(), source };
  const rendered = old instanceof MarkdownCell && old.rendered;
  const selected = view.isSelected(old);
  asUndoStep(model, () =>
    removing(view, from, () => {
      model.deleteCell(from);
      model.insertCell(to, copy);
    })
  );
  const moved = view.widgets[to];
  if (moved instanceof MarkdownCell) {
    moved.rendered = rendered;
  }
  if (moved && selected) {
    view.select(moved);
  }
}

/**
 * Runs an edit that removes a cell's widget. If that is the active one, JupyterLab would jump to
 * the top, and in edit mode send the user's next keys there.
 */
function removing(view: Notebook, index: number, edit: () => void): void {
  const old = view.widgets[index];
  if (!old || old !== view.activeCell) {
    return edit();
  }
  const { id } = old.model;
  const focused = old.node.contains(document.activeElement);
  const selections = old.editor?.hasFocus() && old.editor.getSelections();
  // This is how to reach command mode without taking the focus, which setting `mode` does.
  old.node.dispatchEvent(new FocusEvent('focusin', { bubbles: true }));
  edit();
  const moved = view.widgets.findIndex(cell => cell.model.id === id);
  view.activeCellIndex = moved < 0 ? index : moved;
  if (focused && view.activeCell) {
    void refocus(
      view,
      view.activeCell,
      (moved >= 0 && selections) || undefined
    );
  }
}

async function refocus(
  view: Notebook,
  cell: CellWidget,
  selections?: ReturnType<NonNullable<CellWidget['editor']>['getSelections']>
): Promise<void> {
  await view.scrollToItem(view.activeCellIndex).catch(() => undefined);
  await cell.ready;
  if (cell.isDisposed || document.activeElement !== document.body) {
    return;
  }
  if (selections) {
    cell.editor?.setSelections(selections);
    cell.editor?.focus();
  } else {
    cell.node.focus({ preventScroll: true });
  }
}
