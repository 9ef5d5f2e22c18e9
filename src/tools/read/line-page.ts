import { countTokens } from '../../base/budget';

/** Tokens kept free for a result's heading, and for saying how to page. */
export const PAGE_MARGIN = 120;

/** How many of the lines fit, counted from the first. */
export function countFitting(lines: readonly string[], tokens: number): number {
  let left = tokens;
  const over = lines.findIndex(line => (left -= countTokens(line) + 1) < 0);
  return over < 0 ? lines.length : over;
}
