import {
  parseRecords,
  PrivateRecord,
  RECORD_KEY,
  RecordStore
} from '../privacy/private-record';
import { NotebookDocument } from './document';

/** Keeps what is private in the browser, if there is one, and what the cells no longer explain also in the notebook. */
export class NotebookRecordStore implements RecordStore {
  constructor(
    private readonly context: NotebookDocument,
    private readonly serverUrl: string,
    private readonly browser?: () => Storage
  ) {}

  read(): PrivateRecord[] | undefined {
    const { isReady, model } = this.context;
    return isReady
      ? parseRecords([
          model.sharedModel.getMetadata(RECORD_KEY),
          this.readBrowser()
        ])
      : undefined;
  }

  write(whole?: PrivateRecord, leftOver?: PrivateRecord): void {
    const { model } = this.context;
    if (leftOver && !model.readOnly) {
      model.sharedModel.setMetadata(
        RECORD_KEY,
        JSON.parse(JSON.stringify(leftOver)) as PrivateRecord
      );
    } else if (!model.readOnly && model.sharedModel.getMetadata(RECORD_KEY)) {
      model.sharedModel.deleteMetadata(RECORD_KEY);
    }
    try {
      if (whole) {
        this.browser?.().setItem(this.key, JSON.stringify(whole));
      } else {
        this.browser?.().removeItem(this.key);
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
      return JSON.parse(this.browser?.().getItem(this.key) ?? 'null');
    } catch {
      return undefined;
    }
  }
}
