import {
  ILabStatus,
  ILayoutRestorer,
  JupyterFrontEnd,
  JupyterFrontEndPlugin
} from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { IEditorServices } from '@jupyterlab/codeeditor';
import { IEditorLanguageRegistry } from '@jupyterlab/codemirror';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { ILoggerRegistry } from '@jupyterlab/logconsole';
import { INotebookCellExecutor, INotebookTracker } from '@jupyterlab/notebook';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { ITranslator } from '@jupyterlab/translation';
import { PromiseDelegate } from '@lumino/coreutils';
import { CopiedCells } from '../../lab/copied-cells';
import { Notebooks } from '../../lab/notebooks';
import { announceOpenNotebooks } from '../../lab/presence';
import { Companion } from '../../server/companion';
import { ServerLeases } from '../../server/leases';
import { logoIcon } from '../../ui/icons';
import { addCommands } from './commands';
import { ICore } from './token';
import { Frame } from './frame';
import { addLogSource } from './log-source';
import { Registry } from './registry';
import type { Application, Services } from './services';

const ID = 'jupyterlab-sidecell:plugin';

export const sidecell: JupyterFrontEndPlugin<ICore> = {
  id: ID,
  description: "Adds Sidecell's panel and commands.",
  autoStart: true,
  provides: ICore,
  requires: [
    IDocumentManager,
    IEditorLanguageRegistry,
    IEditorServices,
    INotebookCellExecutor,
    INotebookTracker,
    IRenderMimeRegistry,
    ISettingRegistry,
    ITranslator
  ],
  optional: [ICommandPalette, ILabStatus, ILayoutRestorer, ILoggerRegistry],
  activate(
    app: JupyterFrontEnd,
    documents: IDocumentManager,
    languages: IEditorLanguageRegistry,
    editorServices: IEditorServices,
    executor: INotebookCellExecutor,
    tracker: INotebookTracker,
    rendermime: IRenderMimeRegistry,
    settings: ISettingRegistry,
    translator: ITranslator,
    palette: ICommandPalette | null,
    status: ILabStatus | null,
    restorer: ILayoutRestorer | null,
    loggers: ILoggerRegistry | null
  ) {
    const trans = translator.load('jupyterlab_sidecell');
    const companion = new Companion(app.serviceManager.serverSettings);
    const leases = new ServerLeases(companion, 'page', trans);
    announceOpenNotebooks(tracker, leases);
    const notebooks = new Notebooks({
      shell: app.shell,
      tracker,
      documents,
      executor,
      leases
    });
    const application: Application = {
      app,
      documents,
      editorServices,
      languages,
      leases,
      notebooks,
      rendermime,
      status,
      trans,
      translator,
      copiedCells: new CopiedCells(app.commands, tracker),
      registry: new Registry(),
      settings: settings.load(ID),
      record: addLogSource(app, loggers, palette, trans)
    };
    let services: Promise<Services> | undefined;
    const loaded = new PromiseDelegate<Services>();
    const load = (): Promise<Services> =>
      (services ??= import('./runtime')
        .then(({ start }) => start(application, frame))
        .then(started => {
          loaded.resolve(started);
          return started;
        }));
    const frame: Frame = new Frame(load, app.shell);
    frame.title.icon = logoIcon;
    frame.title.caption = 'Sidecell';
    app.shell.add(frame, 'right', { rank: 50 });
    restorer?.add(frame, frame.id);
    addCommands({ app, frame, load, palette, trans });
    // Stored tasks have to follow their notebooks, even if the panel is never opened.
    notebooks.onRenamed(() => void load());
    return { application, frame, load, loaded: loaded.promise };
  }
};
