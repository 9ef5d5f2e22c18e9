import { Cell } from '@jupyterlab/cells';
import { PanelLayout, Widget } from '@lumino/widgets';

/** Above the cell, between its input and its outputs, or below it. */
export type Place = 'top' | 'input' | 'end';

/**
 * Puts a widget into a cell, once a windowed notebook has drawn that cell. It is then hidden,
 * measured and disposed with the cell. Resolves with false if either is gone by then.
 */
export async function addToCell(
  cell: Cell,
  widget: Widget,
  place: Place
): Promise<boolean> {
  // The notebook would take these for a click on the cell, and move the focus there.
  for (const type of ['mousedown', 'dblclick']) {
    widget.node.addEventListener(type, event => event.stopPropagation());
  }
  widget.node.addEventListener('keydown', keepEditingKeys);
  // The browser's own menu has Copy and Paste.
  widget.node.dataset.jpSuppressContextMenu = '';
  widget.addClass('jp-sidecell-slot');
  await cell.ready;
  const { layout } = cell;
  if (widget.isDisposed || !(layout instanceof PanelLayout)) {
    return false;
  }
  const { widgets } = layout;
  const input = widgets.findIndex(it => it.hasClass('jp-Cell-inputWrapper'));
  layout.insertWidget(
    { top: 0, input: input + 1, end: widgets.length }[place],
    widget
  );
  return true;
}

/** Disposes a widget. Focus that it holds is left with its cell. */
export function removeFromCell(cell: Cell, widget: Widget): void {
  if (widget.node.contains(document.activeElement)) {
    cell.node.focus({ preventScroll: true });
  }
  widget.dispose();
}

/** JupyterLab would run the cell on Shift+Enter, and undo in the cell on Ctrl+Z. */
function keepEditingKeys(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, target } = event;
  const undoes = (ctrlKey || metaKey) && /^[zy]$/i.test(key);
  const typing = target instanceof Element && target.matches(':read-write');
  if (typing && (undoes || (key === 'Enter' && event.shiftKey))) {
    event.stopPropagation();
  }
}
