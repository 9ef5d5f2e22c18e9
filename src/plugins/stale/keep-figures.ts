import { JupyterFrontEnd } from '@jupyterlab/application';
import { ICellModel } from '@jupyterlab/cells';
import { INotebookTracker } from '@jupyterlab/notebook';
import { ReadonlyPartialJSONObject } from '@lumino/coreutils';
import { FIGURES_KEY } from '../../figures/key';
import { cellsMeant } from '../../lab/clicked-cell';
import type { Application } from '../core/services';

const COMMAND = 'sidecell:keep-figures';

/** Lets the user say that a Markdown cell's stale figures are meant as they stand. */
export function addKeepFigures(
  app: JupyterFrontEnd,
  tracker: INotebookTracker,
  { trans }: Application
): void {
  const staleCells = (args: ReadonlyPartialJSONObject): ICellModel[] =>
    cellsMeant(app, tracker, args).filter(it => it.getMetadata(FIGURES_KEY));
  app.commands.addCommand(COMMAND, {
    label: trans.__('Keep Stale Figures as They Are'),
    describedBy: {
      args: { type: 'object', properties: { clicked: { type: 'boolean' } } }
    },
    isVisible: args => staleCells(args).length > 0,
    execute: args =>
      staleCells(args).forEach(it => it.deleteMetadata(FIGURES_KEY))
  });
  app.contextMenu.addItem({
    command: COMMAND,
    args: { clicked: true },
    selector: '.jp-Notebook .jp-MarkdownCell',
    rank: 18
  });
}
