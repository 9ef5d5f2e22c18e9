import { countTokens, cutMiddle, fairShare, fitting } from '../../base/budget';
import { ToolContext } from '../tool';
import { Description, Preview, Previews } from './table-previews';

/** Room for the line breaks between the parts, and for the marks where they are cut. */
const MARGIN = 25;
/** Of the budget, the most for the code, and for notes on the files that are in no group. */
const CODE_SHARE = 0.8;
const NOTES_SHARE = 0.15;
/** A group with less room than this gets only a line. */
const GROUP_TOKENS = 500;
const LINE_TOKENS = 70;

/** A small model is slow to read sample rows, and tempted to answer from them. */
const FEW_ROWS_TOKENS = 115;

type Report = Description &
  Partial<Pick<Preview, 'found' | 'doubts' | 'quotes'>> & {
    title: string;
    /** Holds the code, so it is never cut. */
    ending?: string;
  };

/** The largest groups in full, and a line for each of the others. */
export function previewsText(
  { groups, notes }: Previews,
  { codeBlocks, budget }: ToolContext
): string {
  const full = Math.max(1, Math.floor(budget / GROUP_TOKENS) - 2);
  const lines = groups
    .slice(full)
    .map(({ title, table }) =>
      linesWithin(`${title}: ${table.replaceAll('\n', '. ')}`, LINE_TOKENS)
    );
  const rest = [
    linesWithin(lines.join('\n'), budget / 4),
    linesWithin(notes.join('\n'), budget * NOTES_SHARE),
    groups.length > 1 ? 'The option `group` chooses a group by its number.' : ''
  ].filter(Boolean);
  const room = budget - countTokens(rest.join('\n\n'));
  const first = groups.slice(0, full);
  const texts = (each: number): string[] =>
    first.map(group => previewText(group, Math.floor(each), codeBlocks));
  const share = fairShare(
    room,
    texts(room).map(text => countTokens(text) + MARGIN)
  );
  return [...texts(share), ...rest].join('\n\n');
}

function previewText(
  found: Preview,
  budget: number,
  codeBlocks = false
): string {
  const withCode = codeBlocks
    ? `It is not loaded yet. This code reads it right, so begin with it:\n\`\`\`python\n${found.code}\n\`\`\``
    : `Nothing is loaded yet. Give \`variable\` to add and run this cell:\n${found.code}`;
  // A part of the code would be copied as if it were all.
  const ending =
    countTokens(withCode) <= budget * CODE_SHARE
      ? withCode
      : 'The code that reads it right is long. Give read_dataframe `variable` to add it as a cell.';
  const rows = codeBlocks
    ? rowsWithin(found.rows, FEW_ROWS_TOKENS)
    : found.rows;
  return reportText({ ...found, rows, ending }, budget);
}

/** Doubts and columns come before all else. Values, footnotes and rows share what is left. */
export function reportText(report: Report, budget: number): string {
  const { title, found = [], doubts = [], ending = '' } = report;
  const checks = doubts.map(doubt => `Check: ${doubt}`);
  const needed = [report.table, [...checks, found.join(' ')].join('\n').trim()];
  const room = budget - countTokens(title + ending) - MARGIN;
  const share = fairShare(room, needed.map(countTokens));
  const table = cutMiddle(report.table, share);
  const notes = linesWithin(needed[1] ?? '', share);

  const further = [report.details, report.quotes ?? '', report.rows];
  const left = room - countTokens(table + notes);
  const each = fairShare(left, further.map(countTokens));
  const parts = [
    `${title}: ${table}`,
    linesWithin(report.details, each),
    rowsWithin(report.rows, each),
    linesWithin(report.quotes ?? '', each),
    notes
  ];
  return [parts.filter(Boolean).join('\n'), ending].join('\n\n').trimEnd();
}

/** Nothing is left of a text that would keep little but its heading. */
function linesWithin(text: string, tokens: number): string {
  if (countTokens(text) <= Math.max(0, tokens)) {
    return text;
  }
  const kept = fitting(text, tokens - 6).trimEnd();
  return countTokens(kept) > 12 ? `${kept} [… cut short]` : '';
}

function rowsWithin(rows: string, tokens: number): string {
  if (countTokens(rows) <= Math.max(0, tokens)) {
    return rows;
  }
  const kept = fitting(rows, tokens).split('\n').slice(0, -1);
  // The first two lines may be the heading and the names.
  return kept.length > 2 ? kept.join('\n').replace(/^All/, 'First') : '';
}
