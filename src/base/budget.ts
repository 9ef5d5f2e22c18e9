import { estimateTokenCount } from 'tokenx';

const SAMPLE = 20_000;

/** Estimates a text's tokens. A long text is sampled, so that 5 MB take no longer than 60 KB. */
export function countTokens(text: string): number {
  if (text.length <= 3 * SAMPLE) {
    return estimate(text);
  }
  const starts = [0, (text.length - SAMPLE) >> 1, text.length - SAMPLE];
  const sampled = starts.reduce(
    (sum, start) => sum + estimate(text.slice(start, start + SAMPLE)),
    0
  );
  return Math.ceil((sampled * text.length) / (3 * SAMPLE));
}

/** What tokenx counts too low: padding, the space before a number, hashes and encoded data. */
const UNDERCOUNTED =
  / {2,}| (?=\d)|\b(?=[a-z]{0,23}\d)(?=\d{0,23}[a-z])[a-z\d]{6,}|[a-z\d+/=]{24,}/gi;

function estimate(text: string): number {
  let missed = 0;
  for (const [run] of text.matchAll(UNDERCOUNTED)) {
    missed += run.startsWith(' ') ? Math.min(run.length, 2) : run.length / 2;
  }
  return estimateTokenCount(text) + Math.ceil(missed);
}

/** The longest start or end of a text that fits in `tokens`, cut at a line break if one is near. */
export function fitting(
  text: string,
  tokens: number,
  side: 'start' | 'end' = 'start'
): string {
  const take = (length: number): string =>
    side === 'start' ? text.slice(0, length) : text.slice(text.length - length);
  let low = 0;
  let high = Math.min(text.length, Math.max(0, tokens) * 16);
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (countTokens(take(middle)) <= tokens) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  if (low === text.length) {
    return text;
  }
  const part = take(low);
  const lines =
    side === 'start'
      ? part.slice(0, part.lastIndexOf('\n') + 1)
      : part.slice(part.indexOf('\n') + 1);
  // Half of a surrogate pair is not valid UTF-8, and providers reject it.
  return (lines.length > low * 0.8 ? lines : part).replace(
    /^[\udc00-\udfff]|[\ud800-\udbff]$/g,
    ''
  );
}

/** Cuts the middle out of a text that is over budget. `howToPage` gets the offset of the cut. */
export function cutMiddle(
  text: string,
  tokens: number,
  howToPage?: (offset: number) => string
): string {
  if (countTokens(text) <= tokens) {
    return text;
  }
  const mark = (from: number, count: number): string =>
    `\n[… ${count} characters left out${howToPage ? `; ${howToPage(from)}` : ''} …]\n`;
  const room = tokens - countTokens(mark(text.length, text.length)) - 2;
  const start = fitting(text, Math.floor(room * 0.6));
  const end = fitting(text.slice(start.length), Math.floor(room * 0.4), 'end');
  const count = text.length - start.length - end.length;
  return start.trimEnd() + mark(start.length, count) + end;
}

/**
 * The size limit for each of several texts that share `room`. Short texts leave more for
 * long ones.
 */
export function fairShare(room: number, sizes: readonly number[]): number {
  let left = room;
  for (const [at, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - at));
    if (size > share) {
      return share;
    }
    left -= size;
  }
  return room;
}
