import { DocumentRegistry } from '@jupyterlab/docregistry';
import { INotebookModel } from '@jupyterlab/notebook';
import {
  parseRecords,
  PrivateRecord,
  RECORD_KEY,
  RecordStore
} from '../../privacy/private-record';

/** Keeps what is private in the browser, and what the cells no longer explain also in the notebook. */
export class NotebookRecordStore implements RecordStore {
  constructor(
    private readonly context: DocumentRegistry.IContext<INotebookModel>,
    private readonly serverUrl: string
  ) {}

  read(): PrivateRecord[] | undefined {
    const { isReady, model } = this.context;
    return isReady
      ? parseRecords([model.getMetadata(RECORD_KEY), this.readBrowser()])
      : undefined;
  }

  write(whole?: PrivateRecord, leftOver?: PrivateRecord): void {
    const { model } = this.context;
    if (leftOver && !model.readOnly) {
      model.setMetadata(RECORD_KEY, JSON.parse(JSON.stringify(leftOver)));
    } else if (!model.readOnly && model.getMetadata(RECORD_KEY)) {
      model.deleteMetadata(RECORD_KEY);
    }
    try {
      if (whole) {
        localStorage.setItem(this.key, JSON.stringify(whole));
      } else {
        localStorage.removeItem(this.key);
      }
    } catch {
      // The storage is full or switched off, which leaves the notebook's metadata.
    }
  }

  private get key(): string {
    return `sidecell:private:${this.serverUrl}${this.context.path}`;
  }

  private readBrowser(): unknown {
    try {
      return JSON.parse(localStorage.getItem(this.key) ?? 'null');
    } catch {
      return undefined;
    }
  }
}
