import { TaskLog } from '../task/log';
import { RunRecord, StepChange } from '../task/undo-facts';
import { Cell, realSource } from '../notebook/cell';
import { newId } from '../notebook/cell-ids';
import { CellWrite } from '../notebook/change';
import { Notebook, Workspace } from '../workspace/workspace';
import { Write, writesFor } from './difference';
import { Documents, FileCopy } from './documents';
import { NotebookCopy } from './notebook-copy';
import { storeSavedCells, SavedCells } from './saved-cells';

/** Writes copies to the notebooks and files, and keeps account of what really was written. */
export class Writer {
  readonly changes: StepChange[] = [];
  readonly runs: RunRecord[] = [];
  /** Paths of the files, and of the notebooks that came or went. */
  readonly files: string[] = [];
  readonly failures = new Set<string>();
  cells = 0;
  stored: string | undefined;
  private readonly writes: Map<NotebookCopy, Write[]>;

  constructor(
    private readonly documents: Documents,
    private readonly workspace: Workspace
  ) {
    this.writes = new Map(documents.copies.map(it => [it, writesFor(it)]));
  }

  /** Stores what the writes will displace, for a redo. */
  async saveCells(log: TaskLog): Promise<void> {
    const savedCells = [...this.writes].map(([copy, writes]): SavedCells => {
      const displaced = writes
        .filter(({ write }) => ['delete', 'outputs'].includes(write.kind))
        .map(({ write }) => write.cellId);
      return {
        notebook: copy.path,
        order: copy.present.map(cell => cell.id),
        cells: copy.present.filter(cell => displaced.includes(cell.id))
      };
    });
    this.stored = await storeSavedCells(log, savedCells);
  }

  /** Never fails: what cannot be written is among the `failures`. */
  async write(): Promise<void> {
    for (const [copy, writes] of this.writes) {
      const path = copy.path ?? this.workspace.path;
      await this.writeNotebook(copy, path, writes).catch(() =>
        this.failures.add(path)
      );
    }
    for (const file of this.documents.files) {
      await this.writeFile(file).catch(() => this.failures.add(file.path));
    }
  }

  private async writeNotebook(
    copy: NotebookCopy,
    path: string,
    writes: Write[]
  ): Promise<void> {
    const { workspace } = this;
    if (!copy.exists) {
      await workspace.removeNotebook(path);
      this.changes.push(...writes.flatMap(({ change }) => change ?? []));
      this.changes.push({ kind: 'remove-notebook', path });
      this.files.push(path);
    } else if (copy.live) {
      this.writeCells(copy, copy.live, writes);
    } else {
      await workspace.createNotebook(path);
      this.changes.push({ kind: 'create-notebook', path });
      this.files.push(path);
      const notebook = await workspace.notebook(path);
      const blanks = writes.length > 0 ? notebook.cells() : [];
      writes.forEach(({ write }) => notebook.write(write));
      blanks.forEach(cell => notebook.write(deletionOf(cell)));
    }
  }

  private writeCells(
    copy: NotebookCopy,
    notebook: Notebook,
    writes: Write[]
  ): void {
    const [written, failed] = [new Set<string>(), new Set<string>()];
    const counts: Record<string, number | null> = {};
    const now = new Map(
      notebook.cells().map(cell => [cell.id, realSource(cell)])
    );
    for (const { write, change } of writes) {
      // The user may have typed since the copy was made.
      const stale =
        (write.kind === 'edit' || write.kind === 'delete') &&
        now.get(write.cellId) !== write.before;
      if (stale || !tryWrite(notebook, write)) {
        failed.add(write.cellId);
        this.failures.add(notebook.path);
        continue;
      }
      written.add(write.cellId);
      this.changes.push(...(change ? [change] : []));
      if (write.kind === 'outputs') {
        counts[write.cellId] = write.cell.execution_count ?? null;
      }
    }
    written.forEach(id => notebook.restored(id));
    this.cells += [...written].filter(id => !failed.has(id)).length;
    const { stored } = this;
    const cells = Object.keys(counts);
    if (cells.length > 0) {
      const run = { run: newId(), notebook: copy.path, names: [] };
      this.runs.push({ ...run, cells, counts, stored });
    }
  }

  private async writeFile({ path, before, after }: FileCopy): Promise<void> {
    await this.workspace.files.write({ kind: 'file', path, before, after });
    this.files.push(path);
    this.changes.push(
      after === null
        ? { kind: 'remove-file', path, before: before ?? '' }
        : { kind: 'file', path, before, after }
    );
  }
}

function tryWrite(notebook: Notebook, write: CellWrite): boolean {
  try {
    notebook.write(write);
    return true;
  } catch {
    return false;
  }
}

function deletionOf({ id, type, source }: Cell): CellWrite {
  const cell = { cellId: id, cellType: type, before: source };
  return { kind: 'delete', ...cell, place: null };
}
