import {
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ICommandPalette, ISessionContextDialogs } from '@jupyterlab/apputils';
import { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { Contents } from '@jupyterlab/services';
import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { FigureWatch } from '../../lab/marks/figure-watch';
import type { StaleMarks } from '../../lab/marks/stale-marks';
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
      async execute() {
        const panel = tracker.currentWidget;
        const { runStale } = await import('./run-stale');
        return panel && runStale(panel, application, dialogs);
      }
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
  const { StaleMarks } = await import('../../lab/marks/stale-marks');
  if (panel.isDisposed) {
    return;
  }
  const figures = new FigureWatch(panel);
  let marks: StaleMarks | undefined;
  const update = (): void => {
    if (showsMarks(settings) && !panel.isDisposed) {
      marks ??= new StaleMarks(panel, notebooks, figures, trans);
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
