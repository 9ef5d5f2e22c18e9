/** The start and the end of a part of a text. */
export type Span = [start: number, end: number];

/** Each place where `part` occurs. */
export function* occurrences(part: string, text: string): Generator<Span> {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    yield [at, at + part.length];
  }
}

/** Replaces parts of a text. Spans that overlap count as one. */
export function replaceSpans(
  text: string,
  spans: Span[],
  replace: (part: string) => string
): string {
  const merged: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start < last[1]) {
      last[1] = Math.max(last[1], end);
    } else {
      merged.push([start, end]);
    }
  }
  const pieces = merged.map(
    ([start, end], at) =>
      text.slice(merged[at - 1]?.[1] ?? 0, start) +
      replace(text.slice(start, end))
  );
  return pieces.join('') + text.slice(merged.at(-1)?.[1] ?? 0);
}
