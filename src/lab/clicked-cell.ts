import { JupyterFrontEnd } from '@jupyterlab/application';
import { ICellModel } from '@jupyterlab/cells';
import { INotebookTracker } from '@jupyterlab/notebook';

/** The cell that was right-clicked, unless it is selected. JupyterLab does not select it for a click in its editor. */
export function clickedAside(
  app: JupyterFrontEnd,
  tracker: INotebookTracker
): ICellModel | undefined {
  const node = app.contextMenuHitTest(it => it.classList.contains('jp-Cell'));
  const notebook = tracker.currentWidget?.content;
  const cell = notebook?.widgets.find(it => it.node === node);
  return cell && !notebook?.isSelectedOrActive(cell) ? cell.model : undefined;
}

/** The cells that a command is for: the selected ones, or from a context menu the one that was `clicked`. */
export function cellsMeant(
  app: JupyterFrontEnd,
  tracker: INotebookTracker,
  { clicked }: { clicked?: unknown }
): ICellModel[] {
  const aside = clicked ? clickedAside(app, tracker) : undefined;
  const selected = tracker.currentWidget?.content.selectedCells ?? [];
  return aside ? [aside] : selected.map(it => it.model);
}
