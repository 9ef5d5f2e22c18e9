import { MemoryRegister } from './memory-leases';
import { fingerprint } from '../../base/fingerprint';
import { LogConflict, MissingBlob } from '../store';

export class MemoryStore {
  readonly logs = new Map<string, string[]>();
  readonly summaries = new Map();
  readonly blobs = new Map<string, string>();
  readonly register = new MemoryRegister();
  /** Every line in the order in which it was stored, with its task's id. */
  readonly journal: [string, string][] = [];
  /** If set, appending fails with it. */
  failure: Error | undefined;

  /** The store as a crash would have left it after so many lines. */
  cutAt(count = this.journal.length) {
    const copy = new MemoryStore();
    for (const [id, line] of this.journal.slice(0, count)) {
      copy.logs.set(id, [...(copy.logs.get(id) ?? []), line]);
      copy.journal.push([id, line]);
    }
    this.blobs.forEach((text, hash) => copy.blobs.set(hash, text));
    return copy;
  }

  async list() {
    return [...this.logs.keys()].map(id => ({
      id,
      summary: this.summaries.get(id) ?? null
    }));
  }

  async read(id, from = 0) {
    return (this.logs.get(id) ?? []).slice(from);
  }

  async append(id, position, lines, summary) {
    const log = this.logs.get(id) ?? [];
    if (this.failure) {
      throw this.failure;
    }
    if (log.length !== position) {
      throw new LogConflict();
    }
    this.logs.set(id, [...log, ...lines]);
    this.summaries.set(id, summary);
    lines.forEach(line => this.journal.push([id, line]));
  }

  async remove(id) {
    this.logs.delete(id);
  }

  async putBlob(_, text) {
    this.blobs.set(fingerprint(text), text);
    return fingerprint(text);
  }

  async getBlob(_, hash) {
    if (!this.blobs.has(hash)) {
      throw new MissingBlob();
    }
    return this.blobs.get(hash);
  }
}
