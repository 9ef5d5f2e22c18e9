const CLOSED_CODE = /(`{3,}|~{3,})[^]*?\1|(`{1,2})(?!`)[^\n]*?\2/g;
const OPEN_CODE = /`{3}|~{3}|`[^\n]*$/;
const QUOTED_LINE = /^(\s*>| {4}|\t)/;
const IN_A_SENTENCE = /([\p{L}\d,] +|["'“‘«(=])$/u;

/**
 * Whether markup that follows `before` in a reply is shown rather than meant: it stands in code,
 * in a quotation, or in the middle of a sentence.
 */
export function isQuotedAfter(before: string): boolean {
  const prose = before.replace(CLOSED_CODE, 'code');
  const line = prose.slice(prose.lastIndexOf('\n') + 1);
  const inQuotes = line.split('"').length % 2 === 0;
  return (
    OPEN_CODE.test(prose) ||
    QUOTED_LINE.test(line) ||
    IN_A_SENTENCE.test(line) ||
    inQuotes
  );
}
