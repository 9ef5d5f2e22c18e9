import { Statement } from './prose';
import { Citation } from './record';
import { Results } from './results';

/** A Markdown cell at one check. */
export interface Text {
  statements: Statement[];
  /** What earlier checks have found, by the figure's text. */
  citations: ReadonlyMap<string, Citation>;
  /** The number of code cells above it. */
  rank: number;
  /** Whether it is new or has been edited since the last check. */
  edited: boolean;
}

/** A figure whose output has changed. */
export interface StaleFigure {
  stated: string;
  /** The cell that showed it. */
  cellId: string;
  /** What stands in its place, if anything does. */
  now?: string;
}

/** While its output is cleared or running, a figure neither holds nor is stale. */
export interface Finding {
  citation: Citation;
  holds: boolean;
  stale?: StaleFigure;
}

/** How a figure stands to the outputs. Undefined if none is known to have shown it. */
export function follow(
  statement: Statement,
  text: Text,
  results: Results
): Finding | undefined {
  const known = text.citations.get(statement.signed);
  if (!known) {
    const candidates = text.edited ? results.all : results.changed;
    const citation = results.cite(statement, text.rank, candidates);
    return citation && { citation, holds: true };
  }
  const fates = known.sources.map(it => results.fateOf(it, statement));
  const citation = {
    ...known,
    sources: known.sources.map(it => results.renewed(it))
  };
  if (fates.some(({ kind }) => kind === 'holds')) {
    return { citation, holds: true };
  }
  const moved = results.cite(statement, text.rank, results.all);
  if (moved && moved.fit >= known.fit && !overlap(moved, citation)) {
    return { citation: moved, holds: true };
  }
  const changes = fates.filter(fate => fate.kind === 'changed');
  const change = changes.find(it => it.now) ?? changes[0];
  if (!change || known.sources.some(it => results.isRunning(it))) {
    return { citation, holds: false };
  }
  const { cellId, now } = change;
  const stale = { stated: statement.signed, cellId, now };
  return now && gainedNewValue(statement, citation, text, results)
    ? undefined
    : { citation, holds: false, stale };
}

/** Whether the figure's sentence has just been given the new value too, as in "fell from 172 to 140". */
function gainedNewValue(
  { sentence }: Statement,
  { sources }: Citation,
  { edited, statements, citations }: Text,
  results: Results
): boolean {
  return (
    edited &&
    statements
      .filter(it => it.sentence === sentence && !citations.has(it.signed))
      .some(other =>
        sources.some(it => results.fateOf(it, other).kind === 'holds')
      )
  );
}

function overlap(a: Citation, b: Citation): boolean {
  return a.sources.some(({ cell, place }) =>
    b.sources.some(other => other.cell === cell && other.place === place)
  );
}
