import { Cell } from '../notebook/cell';
import { Names } from '../staleness/names';
import { CellRun, Runs } from '../staleness/runs';
import { Uses, usesOf } from './code-uses';
import { Code } from './trace';

/** In place of a cell's id, for code that ran without a cell. */
const NO_CELL = '';

export interface Source {
  cellId: string;
  source: string;
}

/** The code that has run in a notebook's kernel, and what the user has said of it. It outlasts the cells. */
export class CodeHistory {
  /** The private cells, with those that were private when they were deleted. */
  readonly tagged = new Set<string>();
  /** By cell id, the source whose results the user has chosen to share. */
  readonly shared = new Map<string, string>();
  /** By cell id, the source that its outputs came from. */
  readonly shown = new Map<string, string>();
  /** By cell id, each source that has run in this kernel. */
  private readonly ran = new Map<string, Set<string>>();
  private readonly notedRuns = new WeakSet<CellRun>();
  private readonly uses = new Map<string, Uses>();
  private parsed: ReadonlyMap<string, Names | null> = new Map();

  /** `onMadePublic` is called when the user untags or shares a cell. */
  constructor(
    private readonly cellRuns: Runs,
    private readonly onMadePublic: () => void
  ) {}

  noteTag({ id, private: isPrivate }: Pick<Cell, 'id' | 'private'>): void {
    if (isPrivate) {
      this.tagged.add(id);
    } else if (this.tagged.delete(id)) {
      this.onMadePublic();
    }
  }

  noteCell(cell: Cell): void {
    const { id, source } = cell;
    this.noteTag(cell);
    // The page has not sent every run: one may be from the file, a collaborator or an undo.
    const run =
      cell.executionCount === null ? undefined : this.cellRuns.of(cell);
    if (run && !this.notedRuns.has(run)) {
      this.notedRuns.add(run);
      this.noteRun(run.source, id);
    } else if (run) {
      this.shown.set(id, run.source);
    }
    if (cell.shared && this.shared.get(id) !== source) {
      this.shared.set(id, source);
      this.onMadePublic();
    } else if (!cell.shared && this.shared.get(id) === source) {
      this.shared.delete(id);
    }
  }

  noteRun(source: string, cellId = NO_CELL): void {
    this.ran.set(
      cellId,
      (this.ran.get(cellId) ?? new Set<string>()).add(source)
    );
    if (cellId !== NO_CELL) {
      this.shown.set(cellId, source);
    }
  }

  forgetRuns(): void {
    this.ran.clear();
  }

  get hasPrivateRuns(): boolean {
    return [...this.tagged].some(id => this.ran.has(id));
  }

  /** The code that the cells hold, and the code that has run. */
  sources(cells: readonly Cell[]): Source[] {
    const runs = [...this.ran].flatMap(([cellId, sources]) =>
      [...sources].map(source => ({ cellId, source }))
    );
    return [...sourcesOf(cells), ...runs];
  }

  isParsed(source: string): boolean {
    return Boolean(this.parsed.get(source));
  }

  setParsed(parsed: ReadonlyMap<string, Names | null>): void {
    for (const source of this.uses.keys()) {
      if (!parsed.has(source) || !this.parsed.has(source)) {
        this.uses.delete(source);
      }
    }
    this.parsed = parsed;
  }

  usesOf(source: string): Uses {
    const uses =
      this.uses.get(source) ?? usesOf(source, this.parsed.get(source));
    this.uses.set(source, uses);
    return uses;
  }

  codeOf({ cellId, source }: Source): Code {
    const uses = this.usesOf(source);
    const shared = this.shared.get(cellId);
    if (this.tagged.has(cellId) || shared === undefined) {
      return { cellId, uses, private: this.tagged.has(cellId) };
    }
    // Shared code passes nothing on, and its run has replaced what the cell's earlier runs set.
    const replaced =
      this.shown.get(cellId) === shared ? this.usesOf(shared).writes : [];
    const passed =
      source === shared
        ? { reads: [], needs: [], readsAny: false }
        : { writes: uses.writes.filter(name => !replaced.includes(name)) };
    return { cellId, uses: { ...uses, ...passed }, private: false };
  }
}

export function sourcesOf(cells: readonly Cell[]): Source[] {
  return cells
    .filter(cell => cell.type === 'code')
    .map(({ id, source }) => ({ cellId: id, source }));
}
