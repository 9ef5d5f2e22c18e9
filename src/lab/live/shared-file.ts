import type { YNotebook } from '@jupyter/ydoc';
import { INotebookContent } from '@jupyterlab/nbformat';
import { NotebookPanel } from '@jupyterlab/notebook';
import { Contents } from '@jupyterlab/services';
import { sleep } from '../../base/abort';
import {
  LastSaved,
  stateOfFile,
  stateOfModel
} from '../../document/last-saved';
import { Leases } from '../../notebook/leases';

const POLL_MS = 1000;
/** A page that has ended its turn saves a little later. */
const LAST_POLLS = 3;

type Context = NotebookPanel['context'];

/** JupyterLab has no public way to say that a document has caught up with its file. */
interface Internals {
  _updateContentsModel(model: Contents.IModel): void;
}

interface Options {
  contents: Contents.IManager;
  leases: Leases;
  /** A tab that shows the notebook. */
  panel(): NotebookPanel | undefined;
  saveSoon(): void;
}

/**
 * Keeps an open notebook and its file in step while a task has it on two sides. Each side takes in
 * what the other has saved before it saves, so that neither loses anything or gets a dialog.
 */
export class SharedFile {
  private base: LastSaved | undefined;
  private following = false;
  private merging = false;
  private queue: Promise<unknown> = Promise.resolve();
  private usualSaves: Promise<unknown> = Promise.resolve();
  private readonly plainSave: () => Promise<void>;

  constructor(
    private readonly context: Context,
    private readonly options: Options
  ) {
    this.plainSave = context.save.bind(context);
    context.save = () => (this.following ? this.write() : this.saveAsUsual());
    this.trackBase();
    const check = (): void => void this.followWhileShared();
    const unsubscribe = options.leases.subscribe(check);
    context.disposed.connect(() => unsubscribe());
    void context.ready.then(check);
  }

  /** Takes in what others have saved. */
  read(): Promise<void> {
    return this.inTurn(() => this.merge());
  }

  /** Saves, without losing what others have. Cell ids are what the two sides are matched by. */
  async write(): Promise<void> {
    const sharedModel = this.context.model.sharedModel as YNotebook;
    sharedModel.nbformat_minor = Math.max(sharedModel.nbformat_minor, 5);
    await this.inTurn(async () => {
      // If the file cannot be merged, JupyterLab asks what to do.
      await this.merge().catch(console.warn);
      await this.plainSave();
    });
  }

  private get drives(): boolean {
    const { leases } = this.options;
    return leases
      .claims(this.context.path, 'drive')
      .some(({ holder }) => holder === leases.holder);
  }

  private get isShared(): boolean {
    const { path, isDisposed, isReady, model } = this.context;
    const other = this.options.leases.other(
      path,
      this.drives ? 'open' : 'drive'
    );
    // Real-time collaboration has one model for all pages, and its server follows the file.
    return (
      other !== undefined && isReady && !isDisposed && !model.collaborative
    );
  }

  private trackBase(): void {
    const { context } = this;
    const now = (): LastSaved => stateOfModel(context.model.sharedModel);
    let saving: LastSaved | undefined;
    let { path } = context;
    context.pathChanged.connect(() => (path = context.path));
    context.fileChanged.connect((_, file) => {
      // A rename is reported too, ahead of `pathChanged`, and it saves none of the model's edits.
      if (file.path === path) {
        this.base = now();
      }
    });
    context.saveState.connect((_, state) => {
      if (state === 'started') {
        saving = now();
      } else if (state === 'completed') {
        this.base = saving;
      }
    });
    this.base = context.isReady ? now() : undefined;
  }

  private async followWhileShared(): Promise<void> {
    if (this.following || !this.isShared) {
      return;
    }
    const { context, options } = this;
    const { model } = context;
    const onEdit = (): void => void (this.merging || options.saveSoon());
    this.following = true;
    model.contentChanged.connect(onEdit);
    for (let left = LAST_POLLS; left > 0 && !context.isDisposed;) {
      const wasShared = this.isShared;
      await this.read().catch(console.warn);
      left = wasShared ? LAST_POLLS : left - 1;
      await sleep(POLL_MS);
    }
    model.contentChanged.disconnect(onEdit);
    this.following = false;
    await this.followWhileShared();
  }

  /** Of two saves at once, the second would take the first for someone else's change. */
  private saveAsUsual(): Promise<void> {
    const done = this.queue.then(this.plainSave);
    this.usualSaves = Promise.allSettled([this.usualSaves, done]);
    return done;
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const { leases } = this.options;
    const done = Promise.all([this.queue, this.usualSaves]).then(() =>
      leases.whileSaving(this.context.path, work)
    );
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async merge(): Promise<void> {
    const { context, options } = this;
    if (context.model.collaborative || !(await this.hasChanged())) {
      return;
    }
    const [{ mergeFile }, { viewOf }, file] = await Promise.all([
      import('../../document/merge'),
      import('./cell-widgets'),
      options.contents.get(context.path, {
        type: 'notebook',
        content: true,
        hash: true
      })
    ]);
    const [content, panel] = [
      file.content as INotebookContent,
      options.panel()
    ];
    if (!panel || !this.base) {
      return;
    }
    const { model } = context;
    const { dirty } = model;
    this.merging = true;
    try {
      const shared = model.sharedModel as YNotebook;
      mergeFile(
        viewOf(panel.content),
        shared,
        this.base,
        content,
        this.drives ? 'file' : 'model'
      );
    } finally {
      this.merging = false;
    }
    (context as unknown as Internals)._updateContentsModel(file);
    this.base = stateOfFile(content);
    model.dirty = dirty;
  }

  private async hasChanged(): Promise<boolean> {
    const { path } = this.context;
    const now = await this.options.contents.get(path, {
      content: false,
      hash: true
    });
    const known = this.context.contentsModel;
    return now.hash
      ? now.hash !== known?.hash
      : now.last_modified !== known?.last_modified;
  }
}
