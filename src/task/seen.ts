import { Cell } from '../notebook/cell';
import { Change, isCellChange, reordered } from '../notebook/change';
import { fingerprint } from '../base/fingerprint';
import { CellMark, CellRef, EntryOf, Observation, TaskEntry } from './entry';

/** The notebook, the kernel and the files as the model was last told of them. */
export class Seen {
  /** The cell ids of the task's notebook. */
  order: string[] = [];
  activeCell: string | undefined;
  /** Undefined while the conversation holds no overview of the notebook. */
  kernel: Observation['kernel'] | undefined;
  stale = '';
  readonly variables = new Map<string, string>();
  /** The variables that were there before the task did anything. */
  firstVariables: string[] | undefined;
  /** Fingerprints of file contents, by path from the server root. */
  readonly files = new Map<string, string>();
  private readonly marks = new Map<string, CellMark>();
  private pending: Change[] = [];
  /** The outside agent's session that was last told, if one was. */
  private session: string | undefined;
  private readonly marksOfSession = new Map<string, Map<string, CellMark>>();

  constructor(entries: readonly TaskEntry[]) {
    entries.forEach(entry => this.add(entry));
  }

  add(entry: TaskEntry): void {
    if (entry.type === 'observed') {
      this.observe(entry);
    } else if (entry.type === 'user') {
      this.address(entry.agent?.session);
    } else if (entry.type === 'tool-started') {
      this.pending = entry.changes;
    } else if (entry.type === 'tool-ended') {
      this.finishCall(entry);
    } else if (entry.type === 'code-ended') {
      entry.marks?.forEach(mark => this.marks.set(keyOf(mark), mark));
    } else if (
      entry.type === 'damaged' ||
      (entry.type === 'condensed' && entry.method !== 'pruned')
    ) {
      this.kernel = undefined;
    }
  }

  mark(cell: CellRef): CellMark | undefined {
    return this.marks.get(keyOf(cell));
  }

  /** An outside agent does not read the log, so it lacks what others were told since its last call. */
  private address(session: string | undefined): void {
    if (session === this.session) {
      return;
    }
    if (this.session) {
      this.marksOfSession.set(this.session, new Map(this.marks));
    }
    if (session) {
      this.kernel = undefined;
      const known = this.marksOfSession.get(session);
      known?.forEach((mark, key) => this.marks.set(key, mark));
    }
    this.session = session;
  }

  private observe(observation: Observation): void {
    if (observation.whole) {
      this.variables.clear();
    }
    this.firstVariables ??= Object.keys(observation.variables);
    this.order = observation.order ?? this.order;
    this.activeCell = observation.activeCell ?? this.activeCell;
    this.kernel = observation.kernel;
    this.stale = observation.stale ?? '';
    observation.marks.forEach(mark => this.marks.set(keyOf(mark), mark));
    for (const [name, summary] of Object.entries(observation.variables)) {
      if (summary === null) {
        this.variables.delete(name);
      } else {
        this.variables.set(name, summary);
      }
    }
  }

  private finishCall(end: EntryOf<'tool-ended'>): void {
    if (end.applied) {
      this.pending.forEach(change => this.reorder(change));
    }
    this.pending = [];
    end.marks?.forEach(mark => this.marks.set(keyOf(mark), mark));
    for (const [path, content] of Object.entries(end.files ?? {})) {
      this.files.set(path, content);
    }
  }

  private reorder(change: Change): void {
    if (isCellChange(change) && !change.notebook) {
      this.order = reordered(this.order, change);
    }
  }
}

function keyOf(cell: CellRef): string {
  return `${cell.notebook ?? ''}#${cell.id}`;
}

export function markOf(cell: Cell, notebook?: string): CellMark {
  return {
    notebook,
    id: cell.id,
    source: fingerprint(cell.source),
    run: cell.running
      ? '*'
      : `${cell.executionCount ?? ''}${cell.failed ? '!' : ''}`
  };
}
