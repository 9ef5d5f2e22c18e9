import { Finding, follow, StaleFigure, Text } from './follow';
import { findingsOf, Statement, statementsIn } from './prose';
import { Citation, FigureRecord, recordOf, citationsIn } from './record';
import { Results } from './results';
import { ShownCell } from './shown-cell';

/** A Markdown cell with stale figures. */
export interface StaleText {
  id: string;
  /** Among all of the notebook's cells, from 1. */
  position: number;
  source: string;
  figures: StaleFigure[];
}

interface StoredText extends Text {
  source: string;
  /** The citations that its metadata held at the last check. */
  stored: Citation[];
}

/**
 * Remembers which outputs a notebook's Markdown quotes, and finds the figures whose outputs have
 * changed. A figure that still holds can be matched again after a reload, so only stale ones are stored.
 */
export class FigureTracker {
  private texts = new Map<string, StoredText>();
  private results: Results | undefined;

  constructor(
    /** Sets or removes `FIGURES_KEY` in a cell's metadata. */
    private readonly store: (cellId: string, record?: FigureRecord) => void
  ) {}

  /** To be called both before outputs change and after. */
  check(cells: readonly ShownCell[]): StaleText[] {
    const [known, before] = [this.texts, this.results];
    this.texts = new Map();
    this.results = undefined;
    // A notebook whose Markdown has no figures is spared the reading of its outputs.
    const results = (): Results =>
      (this.results ??= new Results(cells, before));
    let rank = 0;
    return cells.flatMap((cell, index) => {
      const { id, type, source } = cell;
      rank += Number(type === 'code');
      if (type !== 'markdown') {
        return [];
      }
      const text = textOf(cell, known.get(id), rank);
      const findings = text.statements.flatMap(
        it => follow(it, text, results()) ?? []
      );
      this.keep(cell, text, findings);
      const figures = findings.flatMap(it => it.stale ?? []);
      return figures.length > 0
        ? { id, position: index + 1, source, figures }
        : [];
    });
  }

  private keep(
    cell: ShownCell,
    text: StoredText,
    findings: readonly Finding[]
  ): void {
    // A stale figure stays on record while its output is cleared.
    const wasStale = ({ figure }: Citation): boolean =>
      text.stored.some(it => it.figure === figure);
    const stale = findings
      .filter(it => it.stale ?? (!it.holds && wasStale(it.citation)))
      .map(it => it.citation);
    const changed = JSON.stringify(stale) !== JSON.stringify(text.stored);
    if (changed) {
      this.store(cell.id, recordOf(stale));
    }
    this.texts.set(cell.id, {
      ...text,
      citations: new Map(findings.map(it => [it.citation.figure, it.citation])),
      stored: changed ? citationsIn(cell.record()) : text.stored
    });
  }
}

/** The metadata has the last word on stale figures: removing it dismisses them. */
function textOf(
  cell: ShownCell,
  known: StoredText | undefined,
  rank: number
): StoredText {
  const { source } = cell;
  const stored = citationsIn(cell.record());
  const citations = new Map(known?.citations);
  known?.stored.forEach(({ figure }) => citations.delete(figure));
  stored.forEach(citation => citations.set(citation.figure, citation));
  const edited = known?.source !== source;
  const statements = edited ? distinctIn(source) : known.statements;
  return { source, rank, edited, statements, citations, stored };
}

function distinctIn(source: string): Statement[] {
  const all = statementsIn(findingsOf(source));
  return [...new Map(all.map(it => [it.signed, it])).values()];
}
