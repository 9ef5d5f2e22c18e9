/** Invisible characters that can still affect a model or a command, so the user must see them. */
const INVISIBLE = /[^\P{Cf}\u200c\u200d]|[\u{e0100}-\u{e01ef}]/gu;

export function revealed(text: string): string {
  return text.replace(
    INVISIBLE,
    mark => `<U+${mark.codePointAt(0)?.toString(16).toUpperCase()}>`
  );
}
