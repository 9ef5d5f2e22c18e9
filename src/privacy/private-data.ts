import { Cell } from '../notebook/cell';
import { Names } from '../staleness/names';
import { CellRun, Runs } from '../staleness/runs';
import { Uses, usesOf } from './code-uses';
import { PrivateRecord, RecordStore } from './private-record';
import { wordsIn } from './statements';
import { Code, Facts, Trace } from './trace';

/** In place of a cell's id, for code that ran without a cell. */
const NO_CELL = '';

/** What is private in a notebook at one moment. */
export interface Privacy {
  hidesVariable(name: string): boolean;
  /** Whether a cell is private, or was when it was deleted, or computes from private data. */
  hidesOutputsOf(cellId: string): boolean;
  /** Whether code without a cell computes from private data. */
  hidesResultOf(source: string): boolean;
  /** The sources that private cells have or have run. */
  privateSources: string[];
}

interface Source {
  cellId: string;
  source: string;
}

/** Remembers which code has run in a notebook's kernel, and works out what is private from that. */
export class PrivateData {
  /** The kernel's summary of each variable, which tells connections from data. */
  summaries: ReadonlyMap<string, string> = new Map();
  /** The private cells, with those that were private when they were deleted. */
  private readonly tagged = new Set<string>();
  /** By cell id, the source whose results the user has chosen to share. */
  private readonly shared = new Map<string, string>();
  /** By cell id, each source that has run in this kernel. */
  private readonly ran = new Map<string, Set<string>>();
  /** By cell id, the source that its outputs came from. */
  private readonly shown = new Map<string, string>();
  private readonly notedRuns = new WeakSet<CellRun>();
  private readonly uses = new Map<string, Uses>();
  private parsed: ReadonlyMap<string, Names | null> = new Map();
  private stored: PrivateRecord[] | undefined;
  private kernel: string | undefined;

  constructor(
    private readonly store: RecordStore,
    private readonly history: Runs
  ) {}

  /** Takes note of a cell's tag, which must be known should the cell be deleted. */
  note({ id, private: isPrivate }: Pick<Cell, 'id' | 'private'>): void {
    if (isPrivate) {
      this.tagged.add(id);
    } else if (this.tagged.delete(id)) {
      this.forgetStoredNames();
    }
  }

  noteRun(source: string, cellId = NO_CELL): void {
    this.addRun(cellId, source);
    this.shown.set(cellId, source);
    for (const record of this.records) {
      record.outputs = record.outputs.filter(id => id !== cellId);
    }
  }

  /** The variables are gone, but the outputs that were computed from them are not. */
  noteRestart(cells: readonly Cell[]): void {
    cells.forEach(cell => this.noteCell(cell));
    const outputs = this.leftOver(cells)?.outputs ?? [];
    this.stored = [{ names: {}, outputs }];
    this.ran.clear();
    this.summaries = new Map();
  }

  /** Takes in the cells as they are now. False if nothing in the notebook is private. */
  update(cells: readonly Cell[], kernel: string | undefined): boolean {
    cells.forEach(cell => this.noteCell(cell));
    if (kernel && this.kernel && kernel !== this.kernel) {
      this.noteRestart(cells);
    }
    this.kernel = kernel ?? this.kernel;
    return (
      cells.some(cell => cell.private) ||
      [...this.tagged].some(id => this.ran.has(id)) ||
      this.storedNames().length > 0 ||
      this.records.some(({ outputs }) => outputs.length > 0)
    );
  }

  /** All the code that `privacy` looks at. */
  sources(cells: readonly Cell[]): string[] {
    const codes = [...sourcesOf(cells), ...this.runs()];
    return [...codes.map(it => it.source), ...this.shown.values()];
  }

  setParsed(parsed: ReadonlyMap<string, Names | null>): void {
    for (const source of this.uses.keys()) {
      if (!parsed.has(source) || !this.parsed.has(source)) {
        this.uses.delete(source);
      }
    }
    this.parsed = parsed;
  }

  privacy(cells: readonly Cell[]): Privacy {
    const sources = [...sourcesOf(cells), ...this.runs()];
    const trace = this.trace(sources, this.storedNames());
    const derived = new Set(this.derivedCells(cells, trace));
    const own = sources.filter(({ cellId }) => this.tagged.has(cellId));
    // Without a parser, any word of a private cell may name a variable that it sets.
    const words = new Set(
      own.flatMap(({ source }) =>
        this.parsed.get(source) ? [] : wordsIn(source)
      )
    );
    return {
      hidesVariable: name =>
        trace.hides(name) || words.has(name.normalize('NFKC')),
      hidesOutputsOf: id => this.tagged.has(id) || derived.has(id),
      hidesResultOf: source => trace.readsData(this.usesOf(source)),
      privateSources: [...own, ...cells.filter(cell => cell.private)].map(
        it => it.source
      )
    };
  }

  save(cells: readonly Cell[]): void {
    if (this.stored) {
      const sources = [...sourcesOf(cells), ...this.runs()];
      const trace = this.trace(sources, this.storedNames());
      this.store.write(
        this.recordOf(trace, () => true, []),
        this.leftOver(cells)
      );
    }
  }

  /** Nothing is private any more. */
  clear(): void {
    if (this.stored) {
      this.store.write();
    }
  }

  private get records(): PrivateRecord[] {
    return (this.stored ??= this.store.read()) ?? [];
  }

  private addRun(cellId: string, source: string): void {
    this.ran.set(
      cellId,
      (this.ran.get(cellId) ?? new Set<string>()).add(source)
    );
  }

  private noteCell(cell: Cell): void {
    const { id, source } = cell;
    this.note(cell);
    // The page has not sent every run: one may be from the file, a collaborator or an undo.
    const run =
      cell.executionCount === null ? undefined : this.history.of(cell);
    if (run) {
      this.shown.set(id, run.source);
      if (!this.notedRuns.has(run)) {
        this.notedRuns.add(run);
        this.addRun(id, run.source);
      }
    }
    if (cell.shared && this.shared.get(id) !== source) {
      this.shared.set(id, source);
      this.forgetStoredNames();
    } else if (!cell.shared && this.shared.get(id) === source) {
      this.shared.delete(id);
    }
  }

  /** The user has made something public, so what open cells set is worked out afresh. */
  private forgetStoredNames(): void {
    for (const record of this.stored ?? []) {
      const entries = Object.entries(record.names).filter(
        ([id]) => this.tagged.has(id) || id === NO_CELL || !this.shown.has(id)
      );
      record.names = Object.fromEntries(entries);
    }
  }

  private storedNames(): Facts['earlier'] {
    return this.records
      .filter(({ kernel }) => !kernel || !this.kernel || kernel === this.kernel)
      .flatMap(({ names }) => Object.entries(names));
  }

  private runs(): Source[] {
    return [...this.ran].flatMap(([cellId, sources]) =>
      [...sources].map(source => ({ cellId, source }))
    );
  }

  private usesOf(source: string): Uses {
    const uses =
      this.uses.get(source) ?? usesOf(source, this.parsed.get(source));
    this.uses.set(source, uses);
    return uses;
  }

  private trace(sources: readonly Source[], earlier: Facts['earlier']): Trace {
    const codes = sources.map(source => this.codeOf(source));
    return new Trace(codes, { earlier, summaries: this.summaries });
  }

  private codeOf({ cellId, source }: Source): Code {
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

  /** The cells whose code reads private data, or whose outputs came from code that did. */
  private derivedCells(cells: readonly Cell[], trace: Trace): string[] {
    const stored = new Set(this.records.flatMap(it => it.outputs));
    return sourcesOf(cells)
      .filter(({ cellId, source }) =>
        [source, this.shown.get(cellId) ?? source].some(
          code =>
            this.shared.get(cellId) !== code &&
            (stored.has(cellId) || trace.readsData(this.usesOf(code)))
        )
      )
      .map(({ cellId }) => cellId);
  }

  /** What a reader of the cells alone would take for public. */
  private leftOver(cells: readonly Cell[]): PrivateRecord | undefined {
    const present = sourcesOf(cells);
    const whole = this.trace([...present, ...this.runs()], this.storedNames());
    const evident = this.trace(present, []);
    const explained = present
      .filter(({ source }) => evident.readsData(this.usesOf(source)))
      .map(({ cellId }) => cellId);
    const outputs = this.derivedCells(cells, whole).filter(
      id =>
        this.shown.has(id) && !this.tagged.has(id) && !explained.includes(id)
    );
    return this.recordOf(whole, name => !evident.hides(name), outputs);
  }

  private recordOf(
    trace: Trace,
    keeps: (name: string) => boolean,
    outputs: string[]
  ): PrivateRecord | undefined {
    const entries = [...trace.dataByCell]
      .map(([id, names]) => [id, [...names].filter(keeps)] as const)
      .filter(([, names]) => names.length > 0);
    return entries.length + outputs.length > 0
      ? { kernel: this.kernel, names: Object.fromEntries(entries), outputs }
      : undefined;
  }
}

function sourcesOf(cells: readonly Cell[]): Source[] {
  return cells
    .filter(cell => cell.type === 'code')
    .map(({ id, source }) => ({ cellId: id, source }));
}
