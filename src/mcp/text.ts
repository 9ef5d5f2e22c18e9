import { wellFormed } from '../model/text';

/** Puts a server's text on one line of at most `length` characters. */
export function oneLine(text: string, length: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return wellFormed(
    line.length > length ? `${line.slice(0, length - 1)}…` : line
  );
}
