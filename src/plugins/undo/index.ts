import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ICommandPalette, Notification } from '@jupyterlab/apputils';
import type { UndoResult } from '../../undo/undo';
import type { Services } from '../core/services';
import { ICore } from '../core/token';

const ARGUMENTS = {
  args: { type: 'object', properties: { path: { type: 'string' } } }
};

export const undo: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-sidecell:undo',
  description: "Adds the commands that review, undo and redo the agent's work.",
  autoStart: true,
  requires: [ICore],
  optional: [ICommandPalette],
  activate(app: JupyterFrontEnd, core: ICore, palette: ICommandPalette | null) {
    const { trans } = core.application;
    const add = (
      command: string,
      label: string,
      act: (services: Services, path: string) => Promise<unknown>
    ): void => {
      app.commands.addCommand(command, {
        label,
        describedBy: ARGUMENTS,
        async execute({ path }) {
          if (path !== undefined && typeof path !== 'string') {
            throw new Error(trans.__('"path" must be the path of a notebook.'));
          }
          const [services, { notebookInUse }] = await Promise.all([
            core.load(),
            import('../core/task-commands')
          ]);
          return act(services, path ?? notebookInUse(services));
        }
      });
      palette?.addItem({ command, category: 'Sidecell' });
    };
    add(
      'sidecell:undo',
      trans.__("Undo Sidecell's Last Turn"),
      (services, path) => revert(services, path, 'lastTurn')
    );
    add(
      'sidecell:redo',
      trans.__("Redo Sidecell's Undone Work"),
      (services, path) => revert(services, path, 'redo')
    );
    add(
      'sidecell:review-task',
      trans.__('Review Changes of the Whole Task'),
      async (services, path) =>
        (await import('./review')).showReview(services, path)
    );
  }
};

/** Acts on a notebook's current task, and resolves once all is back. */
async function revert(
  { agent, trans }: Services,
  path: string,
  action: 'lastTurn' | 'redo'
): Promise<UndoResult> {
  const { confirmInDialog } = await import('../../ui/undo/confirm');
  const conversation = await agent.showNotebook(path);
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
