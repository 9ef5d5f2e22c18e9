import { Uses } from './code-uses';

/** Stands for all names, among those that a cell has set. */
const ANY_NAME = '*';

/** Code that a cell holds, or that has run in this kernel. */
export interface Code {
  cellId: string;
  uses: Uses;
  /** Whether its cell is tagged as private. */
  private: boolean;
}

/** What is known besides the code. */
export interface Facts {
  /** By cell id, the private names that code from before the page was loaded has set. */
  earlier: readonly (readonly [string, readonly string[]])[];
  /** The kernel's summary of each variable, when it was last asked. */
  summaries: ReadonlyMap<string, string>;
}

/** A library's object for talking to a database or a service, as the kernel summarises it. */
const CONNECTION =
  /^\w*(?:Connection\b|(?:connection|engine|client|session) \()/i;
const LIBRARY_OBJECT = /^\w+ \(\w+\)$/;

/**
 * Follows private data through a notebook's code. The order of the code does not count: cells can
 * run in any order, so a name that may hold private data is private everywhere.
 */
export class Trace {
  /** By cell id, the names that hold private data and so pass it on. */
  readonly dataByCell = new Map<string, Set<string>>();
  private readonly data = new Set<string>();
  /** These and also private connections, whose values are hidden but whose results are not. */
  private readonly hidden = new Set<string>();
  private readonly imported: Set<string>;
  private readonly defined: Set<string>;
  private readonly changedBy: Map<string, string[]>;
  private readonly hasPrivateCode: boolean;

  constructor(
    codes: readonly Code[],
    private readonly facts: Facts
  ) {
    const uses = codes.map(code => code.uses);
    this.hasPrivateCode = codes.some(code => code.private);
    this.imported = new Set(uses.flatMap(it => it.imports));
    this.defined = new Set(uses.flatMap(it => it.writes));
    this.changedBy = new Map(
      uses.flatMap(it => it.functions.map(fn => [fn.name, fn.changes]))
    );
    for (const [cellId, names] of facts.earlier) {
      names.forEach(name => this.addData(cellId, name));
    }
    for (let known = -1; known < this.data.size;) {
      known = this.data.size;
      codes
        .filter(code => code.private || this.readsData(code.uses))
        .forEach(code => this.follow(code));
    }
  }

  /** Whether a variable's value is kept from the model. */
  hides(name: string): boolean {
    const normal = name.normalize('NFKC');
    return (
      [this.data, this.hidden].some(it => it.has(normal)) ||
      this.data.has(ANY_NAME)
    );
  }

  readsData({ reads, needs, readsAny }: Uses): boolean {
    // What no cell defines may come from a private cell that ran a script.
    const isUnexplained = (name: string): boolean =>
      !this.defined.has(name) &&
      !this.imported.has(name) &&
      !CONNECTION.test(this.facts.summaries.get(name) ?? '');
    return (
      reads.some(name => this.data.has(name)) ||
      (this.data.has(ANY_NAME) && needs.some(isUnexplained)) ||
      (readsAny && (this.hasPrivateCode || this.data.size > 0))
    );
  }

  private follow(code: Code): void {
    const { cellId, uses } = code;
    for (const name of this.writtenBy(code)) {
      // The kernel lists no module and no imported function, but it does list imported data.
      if (this.imported.has(name) && !this.facts.summaries.has(name)) {
        continue;
      }
      if (this.isConnection(name, uses)) {
        this.hidden.add(name);
      } else {
        this.addData(cellId, name);
      }
    }
    if (code.private && uses.writesAny) {
      this.addData(cellId, ANY_NAME);
    }
  }

  /** The kernel's word counts where there is one. A connection that the code stores data in is data. */
  private isConnection(name: string, { opened }: Uses): boolean {
    const opens = opened.get(name);
    const summary = this.facts.summaries.get(name);
    return opens === undefined || summary === undefined
      ? opens === true
      : CONNECTION.test(summary) || (opens && LIBRARY_OBJECT.test(summary));
  }

  private writtenBy({ uses, private: isPrivate }: Code): string[] {
    // A last line such as `df.head(20)` is there to show something, and not to store it.
    const storing = uses.calls.filter(
      ({ reads, mayOnlyShow }) =>
        (isPrivate && !mayOnlyShow) || reads.some(name => this.data.has(name))
    );
    return [
      ...uses.writes,
      ...uses.reads.flatMap(name => this.changedBy.get(name) ?? []),
      ...storing.map(call => call.object)
    ];
  }

  private addData(cellId: string, name: string): void {
    const own = this.dataByCell.get(cellId) ?? new Set();
    this.dataByCell.set(cellId, own.add(name));
    this.data.add(name);
  }
}
