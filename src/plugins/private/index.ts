import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { ICellModel } from '@jupyterlab/cells';
import { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { ReadonlyPartialJSONObject } from '@lumino/coreutils';
import { isPrivateCell, isSharedCell } from '../../document/cell';
import { keepPrivateMarks } from '../../lab/marks/private-marks';
import { PRIVATE_TAG, SHARED_KEY, sharingOf } from '../../privacy/tag';
import { cellsMeant } from '../../lab/clicked-cell';
import { ICore } from '../core/token';

const HIDE = 'sidecell:toggle-private';
const SHARE = 'sidecell:toggle-shared';
const ARGUMENTS = {
  args: { type: 'object', properties: { clicked: { type: 'boolean' } } }
};

export const privateCells: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-sidecell:private',
  description: 'Tags cells as hidden from the model, and marks them.',
  autoStart: true,
  requires: [ICore, INotebookTracker],
  optional: [ICommandPalette],
  activate(
    app: JupyterFrontEnd,
    { application: { notebooks, trans } }: ICore,
    tracker: INotebookTracker,
    palette: ICommandPalette | null
  ) {
    const cellsFor = (args: ReadonlyPartialJSONObject): ICellModel[] =>
      cellsMeant(app, tracker, args);
    const allPrivate = (cells: ICellModel[]): boolean =>
      cells.length > 0 && cells.every(cell => isPrivateCell(cell.sharedModel));
    const allShared = (cells: ICellModel[]): boolean =>
      cells.length > 0 && cells.every(cell => isSharedCell(cell.sharedModel));
    const sharable = (args: ReadonlyPartialJSONObject): ICellModel[] => {
      const panel = tracker.currentWidget;
      const hidden = panel && notebooks.watchOf(panel).hiddenCells();
      return cellsFor(args).filter(
        ({ id, sharedModel }) =>
          !isPrivateCell(sharedModel) &&
          (hidden?.has(id) === true || isSharedCell(sharedModel))
      );
    };
    app.commands.addCommand(HIDE, {
      label: trans.__('Hide Cell from Sidecell'),
      describedBy: ARGUMENTS,
      isEnabled: args => cellsFor(args).length > 0,
      isToggled: args => allPrivate(cellsFor(args)),
      execute(args) {
        const cells = cellsFor(args);
        const hide = !allPrivate(cells);
        cells.forEach(cell => setPrivate(cell, hide));
      }
    });
    app.commands.addCommand(SHARE, {
      label: trans.__('Share Results with Sidecell'),
      describedBy: ARGUMENTS,
      isVisible: args => sharable(args).length > 0,
      isToggled: args => allShared(sharable(args)),
      execute(args) {
        const cells = sharable(args);
        const share = !allShared(cells);
        cells.forEach(cell => setShared(cell, share));
      }
    });
    for (const command of [HIDE, SHARE]) {
      app.contextMenu.addItem({
        command,
        args: { clicked: true },
        selector: '.jp-Notebook .jp-Cell',
        rank: 18
      });
      palette?.addItem({ command, category: 'Sidecell' });
    }
    const mark = (panel: NotebookPanel): void =>
      keepPrivateMarks(panel, notebooks, trans);
    tracker.forEach(mark);
    tracker.widgetAdded.connect((_, panel) => mark(panel));
  }
};

function setPrivate(cell: ICellModel, hide: boolean): void {
  const others: unknown[] = [cell.getMetadata('tags') ?? []]
    .flat()
    .filter(tag => tag !== PRIVATE_TAG);
  const tags = hide ? [...others, PRIVATE_TAG] : others;
  if (tags.length > 0) {
    cell.setMetadata('tags', tags);
  } else {
    cell.deleteMetadata('tags');
  }
}

function setShared(cell: ICellModel, share: boolean): void {
  if (share) {
    cell.setMetadata(SHARED_KEY, sharingOf(cell.sharedModel.source));
  } else {
    cell.deleteMetadata(SHARED_KEY);
  }
}
