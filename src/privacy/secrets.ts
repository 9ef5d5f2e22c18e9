import { fingerprint } from '../base/fingerprint';
import { replaceSecrets } from './secret-patterns';

const MASK = /\[secret [a-z\d]{6}\]/g;

/** Keeps a mask from confirming a guess of its password. */
const SALT = crypto.getRandomValues(new Uint32Array(2)).join();

/** The same for a value wherever it stands, until the page is loaded again. */
function maskOf(secret: string): string {
  return `[secret ${fingerprint(SALT + secret + SALT)
    .slice(-6)
    .padStart(6, '0')}]`;
}

/** Replaces what looks like a key, a token or a password. Line numbers stay as they are. */
export function maskSecrets(text: string): string {
  return replaceSecrets(text, maskOf);
}

/** Puts the secrets of `original` back where an edit of it repeats their masks. */
export function restoreSecrets(text: string, original: string): string {
  const secrets = new Map<string, string>();
  replaceSecrets(original, secret => {
    secrets.set(maskOf(secret), secret);
    return maskOf(secret);
  });
  return text.replace(MASK, mask => secrets.get(mask) ?? mask);
}

/** Whether a text has a mask that `original` did not, which would be written in place of a value. */
export function hasMask(text: string, original = ''): boolean {
  return (text.match(MASK) ?? []).some(mask => !original.includes(mask));
}
