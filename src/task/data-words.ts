import { DataFact, DataLine } from '../notebook/kernel-undo';
import { Translation } from '../base/translation';

const LISTED_COLUMNS = 8;

const number = (value: number): string => value.toLocaleString();

/** A line of a data diff, without its name: "10 → 9 rows; + margin; price: text → float, 2 new missing". */
export function lineText(
  { facts, more }: DataLine,
  trans: Translation
): string {
  const parts: string[] = [];
  let previous = '';
  for (const fact of facts) {
    const column = 'column' in fact ? fact.column : '';
    const text = phrase(fact, trans);
    if (column && column === previous) {
      parts.push(`${parts.pop()}, ${text}`);
    } else {
      parts.push(column ? `${column}: ${text}` : text);
    }
    previous = column;
  }
  if (more > 0) {
    parts.push(trans._n('%1 more change', '%1 more changes', more));
  }
  return parts.join('; ');
}

function phrase(fact: DataFact, trans: Translation): string {
  switch (fact.kind) {
    case 'new':
      return trans.__(
        'new, %1 × %2',
        trans._n('%2 row', '%2 rows', fact.rows, number(fact.rows)),
        trans._n('%1 column', '%1 columns', fact.columns)
      );
    case 'rows':
    case 'multiplied':
    case 'most-rows-lost':
      return rowsPhrase(fact, trans);
    case 'added':
      return `+ ${columns(fact, trans)}`;
    case 'removed':
      return `− ${columns(fact, trans)}`;
    case 'renamed':
      return trans.__('renamed to %1', fact.to);
    case 'type':
      return `${fact.before} → ${fact.after}`;
    case 'missing':
      return trans.__('%1 new missing', number(fact.count));
    case 'gaps': {
      const counts = fact.columns.map(([name, n]) => `${name} (${number(n)})`);
      const named = columns({ ...fact, columns: counts }, trans);
      return trans.__('missing values in %1', named);
    }
    case 'filled':
      return trans.__('%1 fewer missing', number(fact.count));
    case 'all-missing':
      return trans.__('all missing');
    case 'empty-columns':
      return trans.__('all missing in %1', columns(fact, trans));
    case 'values':
      return fact.count
        ? trans._n(
            '%2 value changed',
            '%2 values changed',
            fact.count,
            number(fact.count)
          )
        : trans.__('values changed');
    case 'shape':
      return [fact.before, fact.after]
        .map(shape => shape.join('×') || '0-d')
        .join(' → ');
    case 'index':
      return trans.__('rows reordered or relabelled');
    case 'edited':
      return trans.__('changed in place');
    case 'partial':
      return trans.__('not all values were compared');
  }
}

function rowsPhrase(
  fact: { kind: string; before: number; after: number },
  trans: Translation
): string {
  const rows = trans.__(
    '%1 → %2 rows',
    number(fact.before),
    number(fact.after)
  );
  if (fact.kind === 'multiplied') {
    return trans.__('%1 (multiplied by the join)', rows);
  }
  return fact.kind === 'rows' ? rows : trans.__('%1 (most were lost)', rows);
}

function columns(
  fact: { columns: string[]; count: number },
  trans: Translation
): string {
  const shown = fact.columns.slice(0, LISTED_COLUMNS);
  const rest = fact.count - shown.length;
  return rest > 0
    ? trans.__('%1 and %2 more', shown.join(', '), number(rest))
    : shown.join(', ');
}
