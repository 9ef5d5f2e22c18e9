import { Cell } from '@jupyterlab/cells';
import { LabIcon } from '@jupyterlab/ui-components';

export interface Mark {
  icon: LabIcon;
  tooltip: string;
}

/** Shows or removes an icon in a cell's margin. It is only in the page, never in the document. */
export function setMark(
  cell: Cell,
  kind: 'stale' | 'private' | 'derived',
  mark: Mark | undefined
): void {
  const state = `jp-sidecell-mod-${kind}`;
  if (!mark && !cell.hasClass(state)) {
    return;
  }
  const old = cell.node.querySelector(`:scope > .jp-sidecell-mark-${kind}`);
  if (mark && old?.getAttribute('title') === mark.tooltip) {
    return;
  }
  old?.remove();
  cell.toggleClass(state, mark !== undefined);
  if (mark) {
    const node = document.createElement('span');
    node.className = `jp-sidecell-mark jp-sidecell-mark-${kind}`;
    node.title = mark.tooltip;
    node.setAttribute('role', 'img');
    node.setAttribute('aria-label', mark.tooltip);
    node.append(mark.icon.element());
    cell.node.append(node);
  }
}
