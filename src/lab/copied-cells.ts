import { Clipboard } from '@jupyterlab/apputils';
import { INotebookTracker } from '@jupyterlab/notebook';
import { CommandRegistry } from '@lumino/commands';

export const CELLS_MIME = 'application/vnd.jupyter.cells';

/**
 * JupyterLab keeps copied cells apart from the system's clipboard, so a paste does not bring them.
 * This knows of them until they are pasted, or something else may have been copied.
 */
export class CopiedCells {
  /** The notebook that they were copied from. */
  private path: string | undefined;

  constructor(commands: CommandRegistry, tracker: INotebookTracker) {
    commands.commandExecuted.connect((_, { id }) => {
      if (id === 'notebook:copy-cell') {
        this.path = tracker.currentWidget?.context.path;
      } else if (/^notebook:(cut|paste)/.test(id)) {
        this.path = undefined;
      }
    });
    for (const type of ['copy', 'cut', 'blur']) {
      window.addEventListener(type, () => (this.path = undefined));
    }
  }

  /** `cells` are in nbformat. With JupyterLab's setting for the system clipboard they are there instead. */
  take(): { path: string; cells: unknown } | undefined {
    const { path } = this;
    this.path = undefined;
    const cells: unknown = Clipboard.getInstance().getData(CELLS_MIME);
    return path === undefined ? undefined : { path, cells };
  }
}
