import * as z from 'zod/mini';
import { occurrences, Span } from './span';

/** How a kernel describes a secret of its environment without giving it to the page. */
const outline = z.object({
  start: z.string().check(z.minLength(1)),
  length: z.number(),
  checksum: z.number()
});
const listing = z.object({ secrets: z.array(outline) });
/** A helper may send a listing of the variables along with its own answer. */
const answerWithListing = z.object({ variables: listing });

const values = new Set<string>();
const outlines = new Map<number, z.infer<typeof outline>>();

/** From now on the value is hidden wherever it stands, with or without its name. */
export function rememberSecret(value: string): void {
  values.add(value);
}

/** Takes note of the secrets that a kernel helper's answer describes. */
export function rememberKernelSecrets(answer: unknown): void {
  const listed =
    listing.safeParse(answer).data ??
    answerWithListing.safeParse(answer).data?.variables;
  listed?.secrets.forEach(secret => outlines.set(secret.checksum, secret));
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
