import { JupyterFrontEnd } from '@jupyterlab/application';
import { IDocumentManager } from '@jupyterlab/docmanager';
import {
  INotebookCellExecutor,
  INotebookTracker,
  NotebookPanel
} from '@jupyterlab/notebook';
import { Contents } from '@jupyterlab/services';
import { UUID } from '@lumino/coreutils';
import { Refusal } from '../base/errors';
import { Observable } from '../base/observable';
import { closed } from '../document/document';
import { Leases } from '../notebook/leases';
import { afterRename, Rename } from '../workspace/rename';
import { Workspace } from '../workspace/workspace';
import { saveSoon } from './live/autosave';
import type { LiveNotebook } from './live/live-notebook';
import { SharedFile } from './live/shared-file';
import { TabWatch } from './live/tab-watch';
import { hasTabs } from './tabs';

interface Options {
  shell: JupyterFrontEnd.IShell;
  tracker: INotebookTracker;
  documents: IDocumentManager;
  executor: INotebookCellExecutor;
  leases: Leases;
}

type Binding = Pick<
  Workspace,
  'path' | 'notebook' | 'createNotebook' | 'removeNotebook'
>;

/** JupyterLab's notebooks, as tasks see them. Notifies when `current` changes. */
export class Notebooks extends Observable {
  /** Each rename of a file or a folder in this page, open or not. Deleting counts as one. */
  readonly renames: Rename[] = [];
  private readonly watches = new WeakMap<NotebookPanel, TabWatch>();
  private readonly files = new WeakMap<object, SharedFile>();
  private readonly opening = new Map<string, Promise<NotebookPanel>>();
  private readonly renameListeners: ((rename: Rename) => void)[] = [];
  private front: NotebookPanel | null = null;

  constructor(private readonly options: Options) {
    super();
    const { tracker, documents } = options;
    // A kernel is watched from the start, to know whose code it is running.
    tracker.forEach(panel => this.watchOf(panel));
    tracker.widgetAdded.connect((_, panel) => this.watchOf(panel));
    tracker.currentChanged.connect(() => this.updateFront());
    documents.services.contents.fileChanged.connect(
      (_, change) => this.onFileChanged(change),
      this
    );
    this.updateFront();
  }

  /** The path of the notebook in front, or of the last one that was. */
  get current(): string | undefined {
    return this.front?.isDisposed ? undefined : this.front?.context.path;
  }

  onRenamed(listener: (rename: Rename) => void): void {
    this.renameListeners.push(listener);
  }

  /** The notebooks as seen from the one at `path`, wherever that is renamed to. */
  bind(path: string): Binding {
    const since = this.renames.length;
    const own = (): string =>
      this.renames.slice(since).reduce(afterRename, path);
    return {
      get path() {
        return own();
      },
      notebook: async (wanted = own()) => {
        if (wanted === own() && !this.find(wanted)) {
          throw closed(wanted);
        }
        const notebook = await this.of(await this.panel(wanted));
        await notebook.refreshPrivacy();
        return notebook;
      },
      createNotebook: wanted => this.create(wanted, this.find(own())),
      removeNotebook: wanted => this.remove(wanted)
    };
  }

  /** What has been seen of a tab's notebook since it opened. */
  watchOf(panel: NotebookPanel): TabWatch {
    let watch = this.watches.get(panel);
    if (!watch) {
      const { executor, documents } = this.options;
      const save = saveSoon(panel.context, documents);
      this.share(panel.context, save);
      watch = new TabWatch(panel, executor, save);
      this.watches.set(panel, watch);
      panel.context.pathChanged.connect(() => this.notify());
      panel.disposed.connect(() => this.notify());
    }
    return watch;
  }

  /** The notebook that a tab shows. Its code loads on first use. */
  async of(panel: NotebookPanel): Promise<LiveNotebook> {
    const { liveNotebookOf } = await import('./live/live-notebook');
    return liveNotebookOf(this.watchOf(panel));
  }

  /** Opens a notebook without taking the focus, unless it is open already. */
  async open(path: string): Promise<void> {
    await this.panel(path);
  }

  /** Takes into an open notebook what others have saved to its file, and then saves it, unless told only to read. */
  async syncFile(path: string, only?: 'read'): Promise<void> {
    const context = this.find(path)?.context;
    const file = context?.isReady ? this.files.get(context) : undefined;
    await (only ? file?.read() : file?.write());
  }

  /** What the user has typed at password prompts, which a runner has to mask too. */
  async passwordsTypedIn(path: string): Promise<string[]> {
    return this.watchOf(await this.panel(path)).kernel.passwords.all;
  }

  /** Takes the user to a cell. False if the notebook or the cell is no longer there. */
  async reveal(path: string, cellId: string): Promise<boolean> {
    const panel = await this.panel(path).catch((error: unknown) => {
      if (error instanceof Refusal) {
        return undefined;
      }
      throw error;
    });
    const index = panel?.content.widgets.findIndex(
      cell => cell.model.id === cellId
    );
    if (!panel || index === undefined || index < 0) {
      return false;
    }
    panel.content.deselectAll();
    panel.content.activeCellIndex = index;
    this.options.shell.activateById(panel.id);
    // JupyterLab 4.2 scrolls by estimated heights, and may stop short of the cell.
    panel.content.scrollToItem(index, 'smart').then(
      () => panel.content.activeCell?.node.scrollIntoView({ block: 'nearest' }),
      () => undefined
    );
    return true;
  }

  /** Adds a code cell below the active one at the user's own request, and takes them there. */
  async insertCell(path: string, source: string): Promise<void> {
    const notebook = await this.of(await this.panel(path));
    const cellId = UUID.uuid4();
    notebook.write({
      kind: 'insert',
      cellId,
      cellType: 'code',
      place: notebook.activeCellId ?? null,
      after: source
    });
    await this.reveal(path, cellId);
  }

  /** The tab that shows a notebook, if it is open. */
  find(path: string): NotebookPanel | undefined {
    const matches = (panel: NotebookPanel): boolean =>
      !panel.isDisposed && panel.context.path === path;
    // Of several views of one notebook, the one in front has the user's active cell.
    return this.front && matches(this.front)
      ? this.front
      : this.options.tracker.find(matches);
  }

  private async panel(path: string): Promise<NotebookPanel> {
    const open = this.find(path);
    if (open) {
      return loaded(open);
    }
    const opening =
      this.opening.get(path) ??
      this.openInBackground(path).finally(() => {
        this.opening.delete(path);
        this.updateFront();
      });
    this.opening.set(path, opening);
    return opening;
  }

  private async openInBackground(path: string): Promise<NotebookPanel> {
    this.requireTabs(path);
    const { documents, shell, tracker } = this.options;
    const { openBehind, touch } = await import('./live/documents');
    const previous = tracker.currentWidget;
    const panel = await loaded(await openBehind(documents, shell, path));
    // While the focus is in the sidebar, the tracker makes any new notebook its current one, and a
    // click back into the old one does not undo that: Shift+Enter would run the hidden notebook's cell.
    if (previous && tracker.currentWidget === panel && !panel.isVisible) {
      [panel, previous, shell.currentWidget].forEach(it => it && touch(it));
    }
    return panel;
  }

  /** The new notebook gets the kernel of the one that it is made from. */
  private async create(path: string, origin?: NotebookPanel): Promise<void> {
    this.requireTabs(path);
    const { contents, kernelspecs } = this.options.documents.services;
    const { specs } = kernelspecs;
    const name = origin?.sessionContext.session?.kernel?.name ?? specs?.default;
    const { createEmpty } = await import('../server/notebook-files');
    await createEmpty(contents, path, specs?.kernelspecs[name ?? '']);
    await this.open(path);
  }

  /** Jupyter Notebook would open the other notebook in a new page, out of this one's reach. */
  private requireTabs(path: string): void {
    if (!hasTabs(this.options.shell)) {
      throw new Refusal(
        `Jupyter Notebook shows one notebook in a page, so Sidecell cannot work in ${path} from this one. That takes the notebook's own page, or JupyterLab.`
      );
    }
  }

  private async remove(path: string): Promise<void> {
    for (let panel; (panel = this.find(path));) {
      panel.dispose();
    }
    await this.options.documents.deleteFile(path);
  }

  private share(context: NotebookPanel['context'], saveSoon: () => void): void {
    const { documents, leases } = this.options;
    const { contents } = documents.services;
    const panel = (): NotebookPanel | undefined => this.find(context.path);
    if (!this.files.has(context)) {
      const options = { contents, leases, panel, saveSoon };
      this.files.set(context, new SharedFile(context, options));
    }
  }

  private updateFront(): void {
    const { tracker } = this.options;
    if (this.opening.size === 0 || tracker.currentWidget?.isVisible) {
      this.front = tracker.currentWidget;
      this.notify();
    }
  }

  private onFileChanged(change: Contents.IChangedArgs): void {
    const from = change.oldValue?.path;
    // A new notebook that takes a deleted one's name must not inherit its tasks and approvals.
    const to =
      change.type === 'delete' ? `${from} (deleted)` : change.newValue?.path;
    if ((change.type === 'rename' || change.type === 'delete') && from && to) {
      this.renames.push({ from, to });
      this.renameListeners.forEach(listener => listener({ from, to }));
    }
  }
}

/** A document that fails to load is never ready: it is closed instead. */
function loaded(panel: NotebookPanel): Promise<NotebookPanel> {
  const { context } = panel;
  if (context.isReady) {
    return Promise.resolve(panel);
  }
  return new Promise((resolve, reject) => {
    panel.disposed.connect(() => reject(closed(context.path)));
    context.ready.then(() => resolve(panel), reject);
  });
}
