import { cutMiddle } from '../base/budget';
import { Refusal } from '../base/errors';
import { maskText } from '../privacy/secrets';
import { hideAsIn, isInsideStandIn, restoreHidden } from '../privacy/stand-ins';

const SHOWN_MATCHES = 3;
const CONTEXT_LINES = 2;
const EXCERPT_TOKENS = 250;

/** Replaces the single literal occurrence of `find`. Refuses if there are none or several. */
export function replaceOnce(
  text: string,
  find: string,
  replacement: string
): string {
  // Work on the masked text, because that is what the model saw and what a refusal may quote.
  const masked = hideAsIn(find, maskText(text));
  const wanted = masked.includes(find) ? find : maskText(find);
  return restoreHidden(replaceIn(masked, wanted, replacement), text);
}

function replaceIn(text: string, find: string, replacement: string): string {
  if (find === '') {
    throw new Refusal('`find` is empty. Give the exact text to replace.');
  }
  const [start, ...others] = occurrences(text, find);
  if (start === undefined) {
    throw new Refusal(describeMiss(text, find));
  }
  if (others.length > 0) {
    throw new Refusal(describeClash(text, find, [start, ...others]));
  }
  return text.slice(0, start) + replacement + text.slice(start + find.length);
}

/** The smallest span of `before` whose replacement by `text` gives `after`. It splits no character. */
export function differingSpan(
  before: string,
  after: string
): { start: number; end: number; text: string } {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) {
    start++;
  }
  start -= /[\ud800-\udbff]/.test(before.charAt(start - 1)) ? 1 : 0;
  let kept = 0;
  while (
    kept < shorter - start &&
    before.at(-1 - kept) === after.at(-1 - kept)
  ) {
    kept++;
  }
  kept -= /[\udc00-\udfff]/.test(before.charAt(before.length - kept)) ? 1 : 0;
  const text = after.slice(start, after.length - kept);
  return { start, end: before.length - kept, text };
}

/** Finds overlapping occurrences too, and stops at one more than a refusal shows. */
function occurrences(text: string, find: string): number[] {
  const starts: number[] = [];
  let start = text.indexOf(find);
  while (start >= 0 && starts.length <= SHOWN_MATCHES) {
    if (![start, start + find.length].some(at => isInsideStandIn(text, at))) {
      starts.push(start);
    }
    start = text.indexOf(find, start + 1);
  }
  return starts;
}

function describeClash(text: string, find: string, starts: number[]): string {
  const lines = text.split('\n');
  const count =
    starts.length > SHOWN_MATCHES
      ? `more than ${SHOWN_MATCHES}`
      : starts.length;
  const places = starts
    .slice(0, SHOWN_MATCHES)
    .map(start => around(lines, lineCount(text.slice(0, start)) - 1, find));
  return [
    `\`find\` matches ${count} times, so nothing was changed. Add neighbouring text until it matches once.`,
    ...new Set(places)
  ].join('\n');
}

function describeMiss(text: string, find: string): string {
  const lines = text.split('\n');
  return [
    '`find` does not match, so nothing was changed. Copy it exactly, with its spaces and line breaks. The nearest text:',
    around(lines, likeliestStart(lines, find), find)
  ].join('\n');
}

/** The index of the line from which the text shares the most words with `find`. */
function likeliestStart(lines: string[], find: string): number {
  const wanted = find.split('\n', 10).map(line => new Set(wordsOf(line)));
  const words = lines.map(line => [...new Set(wordsOf(line))]);
  let best = { index: 0, score: 0 };
  for (let index = 0; index < lines.length; index++) {
    const score = wanted.reduce(
      (sum, set, offset) =>
        sum + (words[index + offset] ?? []).filter(w => set.has(w)).length,
      0
    );
    best = score > best.score ? { index, score } : best;
  }
  return best.index;
}

function wordsOf(line: string): string[] {
  return line.toLowerCase().match(/[\p{L}\p{N}_]+|\S/gu) ?? [];
}

function around(lines: string[], index: number, find: string): string {
  const from = Math.max(0, index - CONTEXT_LINES);
  const to = Math.min(lines.length, index + lineCount(find) + CONTEXT_LINES);
  const shown = cutMiddle(lines.slice(from, to).join('\n'), EXCERPT_TOKENS);
  return `--- lines ${from + 1}-${to}\n${shown}`;
}

function lineCount(text: string): number {
  return text.split('\n').length;
}
