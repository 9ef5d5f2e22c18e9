import { CellType } from '../notebook/cell';
import { DataLine } from '../notebook/kernel-undo';

/** Something that both a step and, since then, the user have changed. Null stands for its absence. */
export interface Conflict {
  key: string;
  /** `place`: the user has moved a cell. `unchecked`: a variable is too large to tell. */
  kind: 'cell' | 'place' | 'file' | 'variable' | 'unchecked';
  /** A cell's id, a path or a variable. */
  name: string;
  /** Absent for the task's own. */
  notebook?: string;
  cellType?: CellType;
  mine: string | null;
  restored: string | null;
  /** What the steps did to a frame or array. It stays if the user keeps their version. */
  retained?: DataLine[];
}

export type Subject = Omit<Conflict, 'key' | 'mine' | 'restored'>;

/** The conflicts of one undo. The user's version wins, unless they chose to `overwrite` it. */
export class Conflicts {
  private readonly found = new Map<string, Conflict>();

  constructor(private readonly overwrite: Pick<ReadonlySet<string>, 'has'>) {}

  get all(): Conflict[] {
    // The user may have ended up with the very text that undo would restore.
    return [...this.found.values()].filter(
      ({ kind, mine, restored }) =>
        mine !== restored || (kind !== 'cell' && kind !== 'file')
    );
  }

  /** Whether the user's version gives way. Otherwise the conflict is noted. */
  yields(
    subject: Subject,
    mine: string | null,
    restored: string | null
  ): boolean {
    const key = keyOf(subject);
    if (!this.overwrite.has(key)) {
      this.found.set(key, { ...subject, key, mine, restored });
    }
    return this.overwrite.has(key);
  }

  /** A text once a step that turned `before` into `after` is undone. */
  revert(
    subject: Subject,
    now: string | null,
    { before, after }: { before: string | null; after: string | null }
  ): string | null {
    const untouched =
      !this.found.has(keyOf(subject)) && (now === after || now === before);
    return untouched || this.yields(subject, now, before) ? before : now;
  }
}

function keyOf({ kind, notebook, name }: Subject): string {
  return JSON.stringify([kind, notebook, name]);
}
