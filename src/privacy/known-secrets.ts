import * as z from 'zod/mini';
import { occurrences, Span } from './span';

/** How a kernel describes a secret of its environment without giving it to the page. */
const outline = z.object({
  start: z.string().check(z.minLength(1)),
  length: z.number(),
  checksum: z.number()
});
const listing = z.object({
  summaries: z.record(z.string(), z.string()),
  secrets: z._default(z.array(outline), [])
});
/** A helper may send a listing of the variables along with its own answer. */
const answerWithListing = z.object({ variables: listing });

const privateLines = new Map<object, string[]>();
const values = new Set<string>();
const outlines = new Map<number, z.infer<typeof outline>>();

/** From now on the value is hidden wherever it stands, with or without its name. */
export function rememberSecret(value: string): void {
  values.add(value);
}

/** The listing of the kernel's variables in a helper's answer, if it has one. */
export function listingIn(
  answer: unknown
): z.infer<typeof listing> | undefined {
  return (
    listing.safeParse(answer).data ??
    answerWithListing.safeParse(answer).data?.variables
  );
}

export function rememberKernelSecrets(
  secrets: z.infer<typeof outline>[]
): void {
  secrets.forEach(secret => outlines.set(secret.checksum, secret));
}

/** Has the lines of one notebook's private cells hidden in any text. */
export function setPrivateLines(notebook: object, lines: string[]): void {
  if (lines.length > 0) {
    privateLines.set(notebook, lines);
  } else {
    privateLines.delete(notebook);
  }
}

/** Where a text holds a line of a private cell of any open notebook. */
export function privateLinesIn(text: string): Span[] {
  return [...privateLines.values()]
    .flat()
    .flatMap(line => [...occurrences(line, text)]);
}

/** Where a text holds a secret that is known by its value. */
export function* knownSecrets(text: string): Generator<Span> {
  for (const value of values) {
    yield* occurrences(value, text);
  }
  for (const { start, length, checksum } of outlines.values()) {
    for (const [at] of occurrences(start, text)) {
      // A kernel counts characters, and one of those may take two places here.
      const characters = [...text.slice(at, at + 2 * length)].slice(0, length);
      if (checksumOf(characters) === checksum) {
        yield [at, at + characters.join('').length];
      }
    }
  }
}

/** As in the kernel's secrecy.py. */
function checksumOf(characters: string[]): number {
  return characters.reduce(
    (total, it) => (total * 257 + (it.codePointAt(0) ?? 0)) % (2 ** 44 - 17),
    0
  );
}
