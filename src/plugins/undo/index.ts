import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ICommandPalette, Notification } from '@jupyterlab/apputils';
import type { UndoResult } from '../../undo/undo';
import { ICore } from '../core/token';

const ARGUMENTS = {
  args: { type: 'object', properties: { path: { type: 'string' } } }
};

export const undo: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-sidecell:undo',
  description: "Adds the commands that undo and redo the agent's work.",
  autoStart: true,
  requires: [ICore],
  optional: [ICommandPalette],
  activate(app: JupyterFrontEnd, core: ICore, palette: ICommandPalette | null) {
    const { trans } = core.application;
    const add = (
      command: string,
      label: string,
      action: 'lastTurn' | 'redo'
    ): void => {
      app.commands.addCommand(command, {
        label,
        describedBy: ARGUMENTS,
        execute: ({ path }) => revert(core, action, path)
      });
      palette?.addItem({ command, category: 'Sidecell' });
    };
    add('sidecell:undo', trans.__("Undo Sidecell's Last Turn"), 'lastTurn');
    add('sidecell:redo', trans.__("Redo Sidecell's Undone Work"), 'redo');
  }
};

/** Acts on a notebook's current task, and resolves once all is back. */
async function revert(
  core: ICore,
  action: 'lastTurn' | 'redo',
  path: unknown
): Promise<UndoResult> {
  const [services, { notebookInUse }, { confirmInDialog }] = await Promise.all([
    core.load(),
    import('../core/task-commands'),
    import('../../ui/undo/confirm')
  ]);
  const { agent, trans } = services;
  if (path !== undefined && typeof path !== 'string') {
    throw new Error(trans.__('"path" must be the path of a notebook.'));
  }
  const conversation = await agent.showNotebook(
    path ?? notebookInUse(services)
  );
  const result = await conversation.undo[action](confirmInDialog(trans));
  if (result.status === 'nothing') {
    Notification.info(
      action === 'redo'
        ? trans.__('Sidecell has nothing to redo in this notebook.')
        : trans.__('Sidecell has nothing to undo in this notebook.'),
      { autoClose: 4000 }
    );
  }
  return result;
}
