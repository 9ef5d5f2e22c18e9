import { TaskEntry } from './entry';
import { MissingBlob } from './store';

/** Characters from which a file's text is stored beside the log, and so only once. */
const LARGE = 16_384;

/** Within a JSON string the quotes would be escaped, so no text can pose as one. */
const REFERENCE = /\{"\$text":"(\w+)"\}/g;

/** An entry's line in the log. A line's position is its index, so that is not written. */
export async function lineOf(
  entry: TaskEntry,
  putBlob: (text: string) => Promise<string>
): Promise<string> {
  const hashes = new Map<unknown, string>();
  for (const change of 'changes' in entry ? entry.changes : []) {
    for (const text of 'path' in change ? Object.values(change) : []) {
      if (text !== null && text.length >= LARGE) {
        hashes.set(text, await putBlob(text));
      }
    }
  }
  const refer = (_: string, value: unknown): unknown =>
    hashes.has(value) ? { $text: hashes.get(value) } : value;
  const line = { ...entry, index: undefined };
  return JSON.stringify(line, hashes.size > 0 ? refer : undefined);
}

/** A line with its large texts in place again. Without one of them it stays as it is, and so is damaged. */
export async function wholeLine(
  line: string,
  getBlob: (hash: string) => Promise<string>
): Promise<string> {
  const texts = new Map<string, string>();
  for (const [reference, hash = ''] of line.matchAll(REFERENCE)) {
    try {
      texts.set(reference, JSON.stringify(await getBlob(hash)));
    } catch (error) {
      if (error instanceof MissingBlob) {
        return line;
      }
      throw error;
    }
  }
  return line.replace(REFERENCE, reference => texts.get(reference) ?? '');
}
