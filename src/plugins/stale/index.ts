import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import {
  ICommandPalette,
  ISessionContextDialogs,
  Notification
} from '@jupyterlab/apputils';
import {
  INotebookTracker,
  NotebookActions,
  NotebookPanel
} from '@jupyterlab/notebook';
import { Contents } from '@jupyterlab/services';
import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { messageOf } from '../../base/errors';
import type { StaleMarks } from '../../lab/marks/stale-marks';
import type { Notebook } from '../../workspace/workspace';
import { addKeepFigures } from './keep-figures';
import { ICore } from '../core/token';
import type { Application } from '../core/services';

const SETTING = 'staleMarks';
const NO_ARGUMENTS = { args: { type: 'object', properties: {} } };

export const stale: JupyterFrontEndPlugin<void> = {
  id: 'jupyterlab-sidecell:stale',
  description: 'Marks the cells whose outputs are out of date, and runs them.',
  autoStart: true,
  requires: [ICore, INotebookTracker],
  optional: [ICommandPalette, ISessionContextDialogs],
  async activate(
    app: JupyterFrontEnd,
    { application }: ICore,
    tracker: INotebookTracker,
    palette: ICommandPalette | null,
    dialogs: ISessionContextDialogs | null
  ) {
    const { commands } = app;
    const { trans } = application;
    addKeepFigures(app, tracker, application);
    commands.addCommand('sidecell:run-stale', {
      label: trans.__('Run Stale Cells'),
      describedBy: NO_ARGUMENTS,
      isEnabled: () => tracker.currentWidget?.isVisible ?? false,
      execute: () =>
        tracker.currentWidget &&
        runStale(tracker.currentWidget, application, dialogs)
    });
    const settings = await application.settings;
    commands.addCommand('sidecell:toggle-stale-marks', {
      label: trans.__('Mark Stale Cells'),
      describedBy: NO_ARGUMENTS,
      isToggled: () => showsMarks(settings),
      execute: () => settings.set(SETTING, !showsMarks(settings))
    });
    for (const name of ['run-stale', 'keep-figures', 'toggle-stale-marks']) {
      palette?.addItem({ command: `sidecell:${name}`, category: 'Sidecell' });
    }
    const mark = (panel: NotebookPanel): void =>
      void keepMarks(panel, settings, application, app.serviceManager.contents);
    tracker.forEach(mark);
    tracker.widgetAdded.connect((_, panel) => mark(panel));
  }
};

function showsMarks(settings: ISettingRegistry.ISettings): boolean {
  return settings.composite[SETTING] === true;
}

async function keepMarks(
  panel: NotebookPanel,
  settings: ISettingRegistry.ISettings,
  { notebooks, trans }: Application,
  contents: Contents.IManager
): Promise<void> {
  await panel.context.ready;
  const [{ StaleMarks }, { FigureWatch }] = await Promise.all([
    import('../../lab/marks/stale-marks'),
    import('../../lab/marks/figure-watch')
  ]);
  if (panel.isDisposed) {
    return;
  }
  const figures = new FigureWatch(panel);
  let marks: StaleMarks | undefined;
  const update = (): void => {
    if (showsMarks(settings) && !panel.isDisposed) {
      marks ??= new StaleMarks(panel, notebooks.of(panel), figures, trans);
    } else {
      marks?.dispose();
      marks = undefined;
    }
  };
  settings.changed.connect(update, panel);
  contents.fileChanged.connect((_, { newValue }) => {
    if (newValue?.path?.endsWith('.py')) {
      marks?.onFileSaved();
    }
  }, panel);
  panel.disposed.connect(update);
  update();
}

async function runStale(
  panel: NotebookPanel,
  { notebooks, trans, translator }: Application,
  dialogs: ISessionContextDialogs | null
): Promise<void> {
  const { content, sessionContext } = panel;
  const notebook = notebooks.of(panel);
  const { boundIn } = await import('../../staleness/bound');
  const plan = async (): Promise<Set<string>> => {
    const isBound = await boundIn(
      notebook.kernel,
      new AbortController().signal
    );
    return new Set((await notebook.dataflow()).toRefresh(isBound));
  };
  const run = (ids: Set<string>): Promise<boolean> =>
    NotebookActions.runCells(
      content,
      content.widgets.filter(cell => ids.has(cell.model.id)),
      sessionContext,
      dialogs ?? undefined,
      translator
    );
  if (!(await reloaded(notebook))) {
    return;
  }
  const ids = await plan();
  if (ids.size === 0) {
    const texts = (await notebook.staleText()).length;
    const message =
      texts > 0
        ? trans._n(
            'No code is stale, but %1 Markdown cell has figures that are out of date.',
            'No code is stale, but %1 Markdown cells have figures that are out of date.',
            texts
          )
        : trans.__('No cell is stale.');
    Notification.info(message, { autoClose: 3000 });
  } else if (await run(ids)) {
    // A cell's first observed run may show that its unobserved one had changed its input too.
    const { stale } = await notebook.dataflow();
    if ([...stale.values()].some(({ kind }) => kind === 'repeated')) {
      await run(await plan());
    }
  }
}

/** Reloads the user's modules that have changed. False if one fails, which the user is told. */
async function reloaded(notebook: Notebook): Promise<boolean> {
  const { freshDataflow } = await import('../../staleness/bound');
  const { reloadModules } = await import('../../staleness/modules');
  const { signal } = new AbortController();
  try {
    const { outdated, graph } = await freshDataflow(notebook, signal);
    if (outdated.length > 0) {
      await reloadModules(notebook.kernel, graph, signal);
    }
    return true;
  } catch (error) {
    Notification.error(messageOf(error), { autoClose: false });
    return false;
  }
}
