/** The `@query` or `/query` that the user is typing. */
export interface Trigger {
  sign: '@' | '/';
  query: string;
  /** The position of the sign in the text. */
  start: number;
}

/**
 * Skips addresses such as a@b.org, but needs no leading space, since Chinese and Japanese
 * use none.
 */
const MENTION = /(?<![\w.@])[@＠]([^\s@＠]{0,200})$/;
const COMMAND = /^\/([^\s/]*)$/;

export function triggerAt(text: string, caret: number): Trigger | undefined {
  const before = text.slice(0, caret);
  const command = COMMAND.exec(before);
  const match = command ?? MENTION.exec(before);
  return match
    ? { sign: command ? '/' : '@', query: match[1] ?? '', start: match.index }
    : undefined;
}

/** The text with `word` in place of what was typed, and the caret after it. */
export function completed(
  text: string,
  { query, start }: Trigger,
  word: string
): { text: string; caret: number } {
  const before = text.slice(0, start) + (word && `${word} `);
  const after = text.slice(start + 1 + query.length).replace(/^ /, '');
  return { text: before + after, caret: before.length };
}
