import { Cell } from '../notebook/cell';
import { Runs } from '../staleness/runs';
import { CodeHistory, Source, sourcesOf } from './code-history';
import { PrivateRecord, RecordStore } from './private-record';
import { wordsIn } from './statements';
import { Facts, Trace } from './trace';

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

/** Works out what is private in a notebook, from its code and from the records of earlier page loads. */
export class PrivateData {
  readonly history: CodeHistory;
  /** The kernel's summary of each variable, which tells connections from data. */
  summaries: ReadonlyMap<string, string> = new Map();
  private stored: PrivateRecord[] | undefined;
  private kernel: string | undefined;

  constructor(
    private readonly store: RecordStore,
    runs: Runs
  ) {
    this.history = new CodeHistory(runs, () => this.forgetStoredNames());
  }

  /** Code has been sent to the kernel. A cell's earlier outputs are gone with that. */
  noteRun(source: string, cellId?: string): void {
    this.history.noteRun(source, cellId);
    for (const record of this.records) {
      record.outputs = record.outputs.filter(id => id !== cellId);
    }
  }

  /** The variables are gone, but the outputs that were computed from them are not. */
  noteRestart(cells: readonly Cell[]): void {
    cells.forEach(cell => this.history.noteCell(cell));
    const outputs = this.leftOver(cells, this.wholeTrace(cells))?.outputs ?? [];
    this.stored = [{ names: {}, outputs }];
    this.history.forgetRuns();
    this.summaries = new Map();
  }

  /** Takes in the cells as they are now. False if nothing in the notebook is private. */
  update(cells: readonly Cell[], kernel: string | undefined): boolean {
    cells.forEach(cell => this.history.noteCell(cell));
    if (kernel && this.kernel && kernel !== this.kernel) {
      this.noteRestart(cells);
    }
    this.kernel = kernel ?? this.kernel;
    return (
      cells.some(cell => cell.private) ||
      this.history.hasPrivateRuns ||
      this.storedNames().length > 0 ||
      this.records.some(({ outputs }) => outputs.length > 0)
    );
  }

  /** All the code that `privacy` looks at. */
  sources(cells: readonly Cell[]): string[] {
    const { history } = this;
    return [
      ...history.sources(cells).map(it => it.source),
      ...history.shown.values()
    ];
  }

  privacy(cells: readonly Cell[]): Privacy {
    const { history } = this;
    const trace = this.wholeTrace(cells);
    const derived = new Set(this.derivedCells(cells, trace));
    const own = history
      .sources(cells)
      .filter(({ cellId }) => history.tagged.has(cellId));
    // Without a parser, any word of a private cell may name a variable that it sets.
    const words = new Set(
      own.flatMap(({ source }) =>
        history.isParsed(source) ? [] : wordsIn(source)
      )
    );
    return {
      hidesVariable: name =>
        trace.hides(name) || words.has(name.normalize('NFKC')),
      hidesOutputsOf: id => history.tagged.has(id) || derived.has(id),
      hidesResultOf: source => trace.readsData(history.usesOf(source)),
      privateSources: [...own, ...cells.filter(cell => cell.private)].map(
        it => it.source
      )
    };
  }

  save(cells: readonly Cell[]): void {
    if (this.stored) {
      const whole = this.wholeTrace(cells);
      const record = this.recordOf(whole, () => true, []);
      this.store.write(record, this.leftOver(cells, whole));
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

  /** The user has made something public, so what the known public cells set is worked out afresh. */
  private forgetStoredNames(): void {
    const { tagged, shown } = this.history;
    for (const record of this.stored ?? []) {
      const entries = Object.entries(record.names).filter(
        ([id]) => tagged.has(id) || !shown.has(id)
      );
      record.names = Object.fromEntries(entries);
    }
  }

  private storedNames(): Facts['earlier'] {
    return this.records
      .filter(({ kernel }) => !kernel || !this.kernel || kernel === this.kernel)
      .flatMap(({ names }) => Object.entries(names));
  }

  private wholeTrace(cells: readonly Cell[]): Trace {
    return this.trace(this.history.sources(cells), this.storedNames());
  }

  private trace(sources: readonly Source[], earlier: Facts['earlier']): Trace {
    const codes = sources.map(source => this.history.codeOf(source));
    return new Trace(codes, { earlier, summaries: this.summaries });
  }

  /** The cells whose code reads private data, or whose outputs came from code that did. */
  private derivedCells(cells: readonly Cell[], trace: Trace): string[] {
    const { history } = this;
    const stored = new Set(this.records.flatMap(it => it.outputs));
    return sourcesOf(cells)
      .filter(({ cellId, source }) =>
        [source, history.shown.get(cellId) ?? source].some(
          code =>
            history.shared.get(cellId) !== code &&
            (stored.has(cellId) || trace.readsData(history.usesOf(code)))
        )
      )
      .map(({ cellId }) => cellId);
  }

  /** What a reader of the cells alone would take for public. */
  private leftOver(
    cells: readonly Cell[],
    whole: Trace
  ): PrivateRecord | undefined {
    const { history } = this;
    const present = sourcesOf(cells);
    const evident = this.trace(present, []);
    const explained = new Set(
      present
        .filter(({ source }) => evident.readsData(history.usesOf(source)))
        .map(({ cellId }) => cellId)
    );
    const outputs = this.derivedCells(cells, whole).filter(
      id =>
        history.shown.has(id) && !history.tagged.has(id) && !explained.has(id)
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
