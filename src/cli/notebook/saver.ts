import type { Contents } from '@jupyterlab/services';
import { messageOf } from '../../base/errors';
import { staleTextIn } from '../../document/stale-text';
import { Leases } from '../../task/leases';
import { FileDocument } from './file-document';

/** How long a change waits for others, in ms. A new cell and its quick run are one save. */
const GATHER_MS = 200;

/** Keeps a notebook's file up to date, for as long as nobody else has a part in it. */
export class Saver {
  /** The file as it was last read or written. */
  private known: Contents.IModel;
  private dirty = false;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private saving: Promise<void> = Promise.resolve();

  constructor(
    private readonly document: FileDocument,
    private readonly contents: Contents.IManager,
    private readonly leases: Leases,
    private readonly onFailure: (error: unknown) => void
  ) {
    this.known = document.contentsModel;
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
      const release = await this.leases.take(path, 'save');
      if (typeof release !== 'function') {
        throw new Error('Another program is saving it.');
      }
      await this.write().finally(release);
    } catch (error) {
      throw new Error(`${path} was not saved. ${messageOf(error)}`);
    }
  }

  private async write(): Promise<void> {
    const { path, model } = this.document;
    await this.checkUntouched();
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
