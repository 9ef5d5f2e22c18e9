/** These have an effect although they take up no room, so the user must be shown them. */
const INVISIBLE = /[^\P{Cf}\u200c\u200d]|[\u{e0100}-\u{e01ef}]/gu;

export function revealed(text: string): string {
  return text.replace(
    INVISIBLE,
    mark => `<U+${mark.codePointAt(0)?.toString(16).toUpperCase()}>`
  );
}
