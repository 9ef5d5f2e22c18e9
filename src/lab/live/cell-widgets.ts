import {
  Cell as CellWidget,
  CodeCellModel,
  MarkdownCell
} from '@jupyterlab/cells';
import { Notebook } from '@jupyterlab/notebook';
import { View } from '../../document/write';

/** Keeps a notebook's widgets, and the user's place among them, in step with a write. */
export function viewOf(view: Notebook): View {
  return {
    removing: (index, edit) => removing(view, index, edit),
    moving(from, to, edit) {
      const old = view.widgets[from];
      const rendered = old instanceof MarkdownCell && old.rendered;
      const selected = old && view.isSelected(old);
      removing(view, from, edit);
      const moved = view.widgets[to];
      if (moved instanceof MarkdownCell) {
        moved.rendered = rendered;
      }
      if (moved && selected) {
        view.select(moved);
      }
    },
    replacingOutputs(index, trusted, edit) {
      const model = view.widgets[index]?.model;
      if (model instanceof CodeCellModel) {
        model.outputs.clear();
        // Outputs that nobody had trusted must not gain the trust of the run that replaced them.
        model.trusted = trusted;
        edit();
        model.isDirty = false;
      }
    }
  };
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
