import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { messageOf } from '../../base/errors';
import { ICore } from '../core/token';

const COMMAND = 'sidecell:background';

export const background: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-sidecell:background',
  description:
    'Lets a turn go on without its page, and shows what has happened meanwhile.',
  autoStart: true,
  requires: [ICore, INotebookTracker],
  optional: [ICommandPalette],
  activate(
    app: JupyterFrontEnd,
    core: ICore,
    tracker: INotebookTracker,
    palette: ICommandPalette | null
  ) {
    const { leases, record, trans } = core.application;
    app.commands.addCommand(COMMAND, {
      label: trans.__("Continue Sidecell's Turn in the Background"),
      describedBy: {
        args: { type: 'object', properties: { path: { type: 'string' } } }
      },
      async execute({ path }) {
        const { continueInBackground } = await import('./hand-over');
        return continueInBackground(await core.load(), path);
      }
    });
    palette?.addItem({ command: COMMAND, category: 'Sidecell' });
    // Sidecell follows the tasks of others as soon as it is loaded.
    leases.subscribe(() => {
      if (leases.notebooks.some(notebook => leases.driver(notebook))) {
        void core.load();
      }
    });
    const welcome = (panel: NotebookPanel): void =>
      void showKeptOutput(core, panel).catch((error: unknown) =>
        record(messageOf(error))
      );
    tracker.forEach(welcome);
    tracker.widgetAdded.connect((_, panel) => welcome(panel));
  }
};

/** Gives a cell, and its task, what it has shown since its page or tab was closed. */
async function showKeptOutput(
  core: ICore,
  panel: NotebookPanel
): Promise<void> {
  const { leases, notebooks } = core.application;
  const { context } = panel;
  await context.ready;
  if (!(await leases.hasKeptRun(context.path))) {
    return;
  }
  const { agent } = await core.load();
  const conversation = await agent.conversationOf(context.path);
  if (!conversation.busy && !(await leases.driverNow(context.path))) {
    await (await notebooks.of(panel)).settleKeptRun();
  }
}
