import { z } from 'zod';
import { countTokens, cutMiddle, fairShare, fitting } from '../../base/budget';

/** Room for the line breaks between the parts, and for the marks where they are cut. */
const MARGIN = 25;

export const description = z.object({
  /** Its size, and its columns with their types. */
  table: z.string(),
  /** A heading, and a line for each column's values or each of a database's tables. */
  details: z.string().default(''),
  /** A heading, and CSV. */
  rows: z.string().default('')
});

export const preview = description.extend({
  found: z.array(z.string()),
  doubts: z.array(z.string()),
  /** The file's titles, footnotes and labels, under headings. */
  quotes: z.string().default(''),
  code: z.string(),
  /** Otherwise the code opens a connection. */
  isFrame: z.boolean().default(true),
  /** Whether the kernel already has a variable of the wanted name. */
  replaces: z.boolean()
});

export type Preview = z.infer<typeof preview>;

export type Report = z.infer<typeof description> &
  Partial<Pick<Preview, 'found' | 'doubts' | 'quotes'>> & {
    title: string;
    /** Holds the code, so it is never cut. */
    ending?: string;
  };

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

export function rowsWithin(rows: string, tokens: number): string {
  if (countTokens(rows) <= Math.max(0, tokens)) {
    return rows;
  }
  const kept = fitting(rows, tokens).split('\n').slice(0, -1);
  // The first two lines may be the heading and the names.
  return kept.length > 2 ? kept.join('\n').replace(/^All/, 'First') : '';
}
