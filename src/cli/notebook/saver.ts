import type { INotebookContent } from '@jupyterlab/nbformat';
import type { Contents } from '@jupyterlab/services';
import { messageOf } from '../../base/errors';
import { staleTextIn } from '../../document/stale-text';
import {
  LastSaved,
  stateOfFile,
  stateOfModel
} from '../../document/last-saved';
import { readNotebook } from '../../server/notebook-files';
import { Leases } from '../../notebook/leases';
import { FileDocument } from './file-document';

/** How long a change waits for others, in ms. A new cell and its quick run are one save. */
const GATHER_MS = 200;

export type Merge = (base: LastSaved, file: INotebookContent) => void;

/** Keeps a notebook's file up to date. Unless it can `merge`, it stops once somebody else has a part in it. */
export class Saver {
  /** The file as it was last read or written. */
  private known: Contents.IModel;
  private base: LastSaved;
  private dirty = false;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private saving: Promise<void> = Promise.resolve();

  constructor(
    private readonly document: FileDocument,
    private readonly contents: Contents.IManager,
    private readonly leases: Leases,
    private readonly onFailure: (error: unknown) => void,
    private readonly merge?: Merge
  ) {
    this.known = document.contentsModel;
    this.base = stateOfModel(document.model.sharedModel);
  }

  saveSoon(): void {
    this.dirty = true;
    this.timer ??= setTimeout(
      () => void this.saved().catch(this.onFailure),
      GATHER_MS
    );
  }

  /** Resolves once the file has every change so far. After one failure, nothing is written again. */
  saved(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return (this.saving = this.saving.then(() => this.save()));
  }

  /** A file that cannot be read now is a failure only when it is next to be saved. */
  takeInEdits(): Promise<void> {
    const { document, leases, merge } = this;
    if (!merge) {
      return Promise.resolve();
    }
    const read = (): Promise<void> =>
      leases
        .whileSaving(document.path, () => this.mergeIfChanged(merge))
        .catch(() => undefined);
    return (this.saving = this.saving.then(read)).catch(() => undefined);
  }

  /** Whether the file has every change so far, and nobody else has written it. */
  isCurrent(): Promise<boolean> {
    return this.saved()
      .then(() => this.isKnownOnDisk())
      .catch(() => false);
  }

  private async save(): Promise<void> {
    if (!this.dirty) {
      return;
    }
    const { path } = this.document;
    try {
      await this.leases.whileSaving(path, () => this.write());
    } catch (error) {
      throw new Error(`${path} was not saved. ${messageOf(error)}`);
    }
  }

  private async write(): Promise<void> {
    const { path, model } = this.document;
    await (this.merge
      ? this.mergeIfChanged(this.merge)
      : this.checkUntouched());
    this.base = stateOfModel(model.sharedModel);
    this.dirty = false;
    // Markdown that has gone stale is to be marked in the file.
    staleTextIn(this.document);
    const content = model.sharedModel.toJSON();
    await this.contents.save(path, {
      type: 'notebook',
      format: 'json',
      content
    });
    this.known = await this.onDisk();
  }

  private async mergeIfChanged(merge: Merge): Promise<void> {
    if (!(await this.isKnownOnDisk())) {
      const file = await readNotebook(this.contents, this.document.path);
      const content = file.content as INotebookContent;
      merge(this.base, content);
      [this.known, this.base] = [file, stateOfFile(content)];
    }
  }

  private async checkUntouched(): Promise<void> {
    if (this.leases.other(this.document.path, 'open')) {
      throw new Error('It has been opened in a page.');
    }
    if (!(await this.isKnownOnDisk())) {
      throw new Error('It has changed on disk since it was read.');
    }
  }

  private async isKnownOnDisk(): Promise<boolean> {
    const [now, { hash, last_modified }] = [await this.onDisk(), this.known];
    return hash ? now.hash === hash : now.last_modified === last_modified;
  }

  private onDisk(): Promise<Contents.IModel> {
    return this.contents.get(this.document.path, {
      content: false,
      hash: true
    });
  }
}
