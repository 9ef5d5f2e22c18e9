/** Words that say nothing of what a number stands for. */
const EMPTY = new Set(
  'a an and are as at be by dtype for from has have in is it its name np of on or s that the this to was we were with about only'.split(
    ' '
  )
);
/** "corr" and "correlation" count as the same word. */
const STEM_LENGTH = 4;

/** The stems of a text's words, in order. Digits and underscores part words. */
export function stemsOf(text: string): string[] {
  return (text.toLowerCase().match(/\p{L}+/gu) ?? [])
    .filter(word => !EMPTY.has(word))
    .map(word => word.replace(/(?<=...)s$/, '').slice(0, STEM_LENGTH));
}

const MONTH = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?`;

/** Dates and times of day. */
export const DATE = new RegExp(
  String.raw`\b\d{4}-\d\d(-\d\d)?\b|\b\d\d?/\d\d?/\d+|\b\d\d?(:\d\d)+(\.\d+)?|\b\d\d? ${MONTH}|\b${MONTH} \d\d?(?![.,]?\d)`,
  'gi'
);
