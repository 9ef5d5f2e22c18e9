import { fingerprint } from '../base/fingerprint';
import { figuresIn } from '../describe/figures';
import { convinces, significantDigits } from './chance';
import { Match, Printout, resultText } from './printout';
import { Statement } from './prose';
import { Citation, Source } from './record';
import { ShownCell } from './shown-cell';

/** A figure that stands in more places than this is too common to follow. */
const MOST_SOURCES = 8;
/** How many cells with outputs are searched on each side of a text. */
const REACH = 150;

/** A code cell that shows something. */
export interface Result {
  cell: ShownCell;
  /** The number of code cells above it. */
  rank: number;
  printout: Printout;
}

/** What has become of a cited number. `unknown`: its cell is running, has failed, was cleared or is gone. */
export type Fate =
  | { kind: 'holds' | 'unknown' }
  | { kind: 'changed'; cellId: string; now?: string };

/** The numbers that a notebook's cells show at one moment. */
export class Results {
  readonly all: Result[] = [];
  /** Those that were not there, or not the same, at the moment before. */
  readonly changed: Result[] = [];
  private readonly byId = new Map<string, Result>();
  private readonly code: readonly ShownCell[];
  private readonly cells: ReadonlyMap<string, ShownCell>;

  constructor(cells: readonly ShownCell[], before?: Results) {
    const code = (this.code = cells.filter(cell => cell.type === 'code'));
    this.cells = new Map(code.map(cell => [cell.id, cell]));
    for (const [rank, cell] of code.entries()) {
      const text =
        cell.running || cell.failed ? '' : resultText(cell.outputs());
      const old = before?.byId.get(cell.id)?.printout;
      if (text) {
        const printout = old?.text === text ? old : new Printout(text);
        const result = { cell, rank, printout };
        this.all.push(result);
        this.byId.set(cell.id, result);
        if (printout !== old) {
          this.changed.push(result);
        }
      }
    }
  }

  /** The numbers among `results` that a figure most probably quotes. `rank` counts the code cells above it. */
  cite(
    statement: Statement,
    rank: number,
    results: readonly Result[]
  ): Citation | undefined {
    const found = near(results, rank).flatMap(result => {
      const { cell, printout } = result;
      const beside = result.rank === rank || result.rank === rank - 1;
      const setting = { printout, beside, code: cell.source };
      return printout
        .matches(statement)
        .filter(match => convinces(statement, match, setting))
        .map(match => ({ ...match, result }));
    });
    const fit = found.reduce((best, it) => Math.max(best, it.fit), 0);
    if (found.length === 0 || (fit < 2 && this.isParameter(statement, rank))) {
      return undefined;
    }
    const best = found.filter(it => it.fit === fit);
    const sources = best
      .slice(0, MOST_SOURCES + 1)
      .map(it => sourceOf(it.result.cell, it));
    return sources.length <= MOST_SOURCES
      ? { figure: statement.signed, fit, sources }
      : undefined;
  }

  fateOf(source: Source, statement: Statement): Fate {
    const result = this.resultOf(source);
    if (!result) {
      return { kind: 'unknown' };
    }
    const { cell, printout } = result;
    const now = printout.numbers.find(({ place }) => place === source.place);
    // If the line has been reworded, the figure may stand anywhere in the output.
    const holds = printout
      .matches(statement)
      .some(
        ({ printed, exact }) =>
          printed === (now ?? printed) &&
          (exact || !source.exact) &&
          isNegative(printed.text) === source.negative
      );
    return holds
      ? { kind: 'holds' }
      : { kind: 'changed', cellId: cell.id, now: now?.text };
  }

  /** A source under its cell's present id and code, so that it can be found after a reload. */
  renewed(source: Source): Source {
    const cell = this.resultOf(source)?.cell;
    return cell ? { ...source, ...nameOf(cell) } : source;
  }

  isRunning({ cell }: Source): boolean {
    return this.cells.get(cell)?.running ?? false;
  }

  /** Whether the code below a text gives this short number, as after "Let us scale it by 2.5". */
  private isParameter({ text, readings }: Statement, rank: number): boolean {
    const code = this.code[rank]?.source ?? '';
    return (
      significantDigits(text) <= 2 &&
      figuresIn(code).some(literal =>
        readings.some(
          ({ value }) => Math.abs(value - Number(literal.text)) < 1e-12
        )
      )
    );
  }

  /** In place of a cell that is gone, one with the same code, or else a new one with the same line. */
  private resultOf({ cell, code, place }: Source): Result | undefined {
    if (this.cells.has(cell)) {
      return this.byId.get(cell);
    }
    return (
      this.all.find(it => fingerprint(it.cell.source) === code) ??
      this.changed.find(({ printout }) =>
        printout.numbers.some(it => it.place === place && it.words.length > 0)
      )
    );
  }
}

function near(results: readonly Result[], rank: number): Result[] {
  const above = results.findLastIndex(it => it.rank < rank) + 1;
  return results.slice(Math.max(0, above - REACH), above + REACH);
}

function sourceOf(cell: ShownCell, { printed, exact }: Match): Source {
  const { place, text } = printed;
  return {
    ...nameOf(cell),
    place,
    negative: isNegative(text),
    exact: exact && !/\.\d*[1-9]/.test(text)
  };
}

function nameOf({ id, source }: ShownCell): Pick<Source, 'cell' | 'code'> {
  return { cell: id, code: fingerprint(source) };
}

function isNegative(text: string): boolean {
  return /^[-−]/.test(text);
}
