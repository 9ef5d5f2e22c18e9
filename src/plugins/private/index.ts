import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { ICellModel } from '@jupyterlab/cells';
import { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { TranslationBundle } from '@jupyterlab/translation';
import { lockIcon } from '@jupyterlab/ui-components';
import { ReadonlyPartialJSONObject } from '@lumino/coreutils';
import { isPrivateCell } from '../../lab/live/live-cell';
import { watchCells } from '../../lab/live/watch-cells';
import { setMark } from '../../lab/marks/mark';
import { PRIVATE_TAG } from '../../privacy/tag';
import { clickedAside } from '../../lab/clicked-cell';
import { ICore } from '../core/token';

const COMMAND = 'sidecell:toggle-private';

export const privateCells: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-sidecell:private',
  description: 'Tags cells as hidden from the model, and marks them.',
  autoStart: true,
  requires: [ICore, INotebookTracker],
  optional: [ICommandPalette],
  activate(
    app: JupyterFrontEnd,
    { application: { trans } }: ICore,
    tracker: INotebookTracker,
    palette: ICommandPalette | null
  ) {
    const cellsFor = ({ clicked }: ReadonlyPartialJSONObject): ICellModel[] => {
      const aside = clicked ? clickedAside(app, tracker) : undefined;
      const selected = tracker.currentWidget?.content.selectedCells ?? [];
      return aside ? [aside] : selected.map(it => it.model);
    };
    const allPrivate = (cells: ICellModel[]): boolean =>
      cells.length > 0 && cells.every(isPrivateCell);
    app.commands.addCommand(COMMAND, {
      label: trans.__('Hide Cell from Sidecell'),
      describedBy: {
        args: { type: 'object', properties: { clicked: { type: 'boolean' } } }
      },
      isEnabled: args => cellsFor(args).length > 0,
      isToggled: args => allPrivate(cellsFor(args)),
      execute(args) {
        const cells = cellsFor(args);
        const hide = !allPrivate(cells);
        cells.forEach(cell => setPrivate(cell, hide));
      }
    });
    app.contextMenu.addItem({
      command: COMMAND,
      args: { clicked: true },
      selector: '.jp-Notebook .jp-Cell',
      rank: 18
    });
    palette?.addItem({ command: COMMAND, category: 'Sidecell' });
    tracker.forEach(panel => keepMarks(panel, trans));
    tracker.widgetAdded.connect((_, panel) => keepMarks(panel, trans));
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

function keepMarks(panel: NotebookPanel, trans: TranslationBundle): void {
  const mark = {
    icon: lockIcon,
    tooltip: trans.__(
      "Private: the model is not shown this cell, its outputs or its variables' values."
    )
  };
  const stop = watchCells(panel.context.model, (model, change) => {
    const concerned = change
      ? change.metadataChange?.has('tags')
      : isPrivateCell(model);
    const cell =
      concerned && panel.content.widgets.find(it => it.model === model);
    if (cell) {
      setMark(cell, 'private', isPrivateCell(model) ? mark : undefined);
    }
  });
  panel.disposed.connect(stop);
}
