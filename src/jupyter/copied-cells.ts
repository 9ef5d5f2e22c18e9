import { Clipboard } from '@jupyterlab/apputils';
import { INotebookTracker } from '@jupyterlab/notebook';
import { CommandRegistry } from '@lumino/commands';

export const CELLS_MIME = 'application/vnd.jupyter.cells';

/**
 * JupyterLab keeps copied cells apart from the system's clipboard, so a paste does not bring them.
 * This knows of them for as long as nothing else can have been copied since.
 */
export class CopiedCells {
  /** The notebook that they were copied from. */
  path: string | undefined;

  constructor(commands: CommandRegistry, tracker: INotebookTracker) {
    commands.commandExecuted.connect((_, { id }) => {
      if (id === 'notebook:copy-cell' || id === 'notebook:cut-cell') {
        const { context } = tracker.currentWidget ?? {};
        this.path = id === 'notebook:copy-cell' ? context?.path : undefined;
      }
    });
    for (const type of ['copy', 'cut', 'blur']) {
      window.addEventListener(type, () => (this.path = undefined));
    }
  }

  /** In nbformat. With JupyterLab's setting for the system clipboard they are there instead. */
  get cells(): unknown {
    return Clipboard.getInstance().getData(CELLS_MIME) as unknown;
  }
}
