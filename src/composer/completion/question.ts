import { fitting } from '../../base/budget';
import { Cell } from '../../notebook/cell';
import { shownSource } from '../../describe/cell-text';
import { Names } from '../../workspace/columns';

/** The share of the token budget that each part gets. */
const SHARE = { names: 0.3, above: 0.3, before: 0.25, after: 0.05, below: 0.1 };
const NEIGHBOURS = 30;
const CARET = '<caret/>';

/** Where the user is typing. */
export interface Place {
  cells: readonly Cell[];
  cell: Cell;
  offset: number;
  language: string;
}

/** The request's text. The parts that change least come first, so that providers can cache them. */
export function questionFor(
  { cells, cell, offset, language }: Place,
  names: Names,
  budget: number
): string {
  const index = cells.indexOf(cell);
  const above = sourcesOf(cells.slice(Math.max(0, index - NEIGHBOURS), index));
  const below = sourcesOf(cells.slice(index + 1, index + 1 + NEIGHBOURS));
  const before = shownSource(cell.source.slice(0, offset));
  const after = shownSource(cell.source.slice(offset));
  const cut = (text: string, part: keyof typeof SHARE): string =>
    fitting(
      text,
      Math.floor(budget * SHARE[part]),
      part === 'above' || part === 'before' ? 'end' : 'start'
    );
  const sections = {
    variables: cut(variableLines(names, above + before, budget), 'names'),
    cells_above: cut(above, 'above'),
    cells_below: cut(below, 'below'),
    cell: cut(before, 'before') + CARET + cut(after, 'after')
  };
  return [
    `Language: ${language}`,
    ...Object.entries(sections)
      .filter(([, text]) => text)
      .map(([tag, text]) => `<${tag}>\n${text}\n</${tag}>`)
  ].join('\n');
}

function sourcesOf(cells: readonly Cell[]): string {
  return cells
    .filter(cell => !cell.private && cell.source.trim())
    .map(
      ({ type, source }) =>
        `# %%${type === 'code' ? '' : ` [${type}]`}\n${shownSource(source)}`
    )
    .join('\n');
}

/** Lists the most recently used variables first, so that they survive if the list is cut. */
function variableLines(
  { summaries, columns }: Names,
  code: string,
  budget: number
): string {
  const words = code.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const lastUse = new Map(words.map((word, index) => [word, index + 1]));
  return Object.entries(summaries)
    .sort(([a], [b]) => (lastUse.get(b) ?? 0) - (lastUse.get(a) ?? 0))
    .map(([name, summary]) => {
      const own = columns[name]?.map(
        column => `${JSON.stringify(column.name)} ${column.type}`
      );
      const all = own && `${summary.split(':')[0]}: ${own.join(', ')}`;
      const most = Math.floor(budget * SHARE.names * 0.7);
      return `${name}: ${all ? fitting(all, most) : summary}`;
    })
    .join('\n');
}
