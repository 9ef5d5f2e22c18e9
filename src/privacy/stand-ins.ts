/**
 * Whatever is hidden from the model is replaced by a stand-in from this file. Where an edit repeats
 * one, the real text is put back. Where that cannot be done, the call is refused.
 */
import { Refusal } from '../base/errors';
import { fingerprint } from '../base/fingerprint';

type Kind = 'secret' | 'base64' | 'private';

/** Stands for the source of a private cell. */
export const PRIVATE_SOURCE =
  '# Private: the user keeps this cell from the model.';
/** Stands for the answer to a password prompt, as it does in JupyterLab. */
export const TYPED_PASSWORD = '········';

const STAND_IN = new RegExp(
  [
    /\[(?:secret|private) [a-z\d]{6}\]/.source,
    /\[base64 \w+: \d+ characters\]/.source,
    // For these the page has no text to put back. The first is the server's, for a key in a reply.
    /\[redacted key\]/.source,
    /\[… [^\n…]{1,200} …\]/.source,
    PRIVATE_SOURCE,
    TYPED_PASSWORD
  ].join('|'),
  'g'
);

/** Keeps a stand-in from confirming a guess of its password. */
const SALT = crypto.getRandomValues(new Uint32Array(2)).join();

const hiddenTexts = new Map<string, string>();

/** The same for a text wherever it stands, until the page is loaded again. */
export function standInFor(kind: Kind, text: string): string {
  const id = fingerprint(SALT + text + SALT)
    .slice(-6)
    .padStart(6, '0');
  const size = kind === 'base64' ? `: ${text.length} characters` : '';
  const standIn = `[${kind} ${id}${size}]`;
  hiddenTexts.set(standIn, text);
  return standIn;
}

/** Puts back what `original` holds, where an edit of it repeats a stand-in. Nothing moves in from elsewhere. */
export function restoreHidden(edit: string, original: string): string {
  return edit.replace(STAND_IN, standIn => {
    const text = hiddenTexts.get(standIn);
    return text !== undefined && original.includes(text) ? text : standIn;
  });
}

/** Hides in a text what the stand-ins in `quote` stand for, so that the two can be compared. */
export function hideAsIn(quote: string, text: string): string {
  return (quote.match(STAND_IN) ?? []).reduce((rest, standIn) => {
    const hidden = hiddenTexts.get(standIn);
    return hidden && !rest.includes(standIn)
      ? rest.replaceAll(hidden, standIn)
      : rest;
  }, text);
}

/** An edit that starts or ends at such an offset would leave a broken stand-in in place of the text. */
export function isInsideStandIn(text: string, offset: number): boolean {
  const start = text.lastIndexOf('[', offset - 1);
  const end = text.indexOf(']', start) + 1;
  return (
    start < offset && offset < end && hiddenTexts.has(text.slice(start, end))
  );
}

/** A stand-in that `text` has more often than `original` did, which would take the place of real text. */
export function newStandIn(text: string, original = ''): string | undefined {
  return text
    .match(STAND_IN)
    ?.find(it => text.split(it).length > original.split(it).length);
}

/** Throws a `Refusal` if a text that is about to be written or run has a new stand-in. */
export function refuseStandIns(text: string, original = ''): void {
  const standIn = newStandIn(text, original);
  if (standIn) {
    throw new Refusal(
      `"${standIn}" stands for text that you have not seen, and that cannot be put back here, so nothing was done. Leave that text where it is: edit only what is around it, or use its variable. If this cell or file holds it, read it again, since stand-ins change when the page reloads.`
    );
  }
}
