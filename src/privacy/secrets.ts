import { knownSecrets, privateLinesIn, rememberSecret } from './known-secrets';
import { apparentSecrets } from './secret-patterns';
import { replaceSpans } from './span';
import { standInFor } from './stand-ins';

const ENCODED = /[A-Za-z\d+/]{200,}={0,2}/g;
/** A secret like this is no word and no number, so it can be hidden wherever it turns up. */
const DISTINCTIVE = /^(?=.*\d)(?=.*[a-z])\S{8,}$/i;

/** Replaces keys, tokens and passwords, and the lines of private cells, by stand-ins. */
export function maskSecrets(whole: string): string {
  const text = replaceSpans(whole, privateLinesIn(whole), line =>
    standInFor('private', line)
  );
  const apparent = [...apparentSecrets(text)];
  apparent
    .map(span => text.slice(...span))
    .filter(secret => DISTINCTIVE.test(secret))
    .forEach(rememberSecret);
  return replaceSpans(text, [...apparent, ...knownSecrets(text)], secret =>
    // Line numbers must stay as they are.
    secret.replace(/.+/g, line => standInFor('secret', line))
  );
}

/** Replaces secrets by stand-ins, and encoded data too, which would only waste tokens. */
export function maskText(text: string): string {
  return maskSecrets(
    text.replace(ENCODED, run =>
      isEncoded(run) ? standInFor('base64', run) : run
    )
  );
}

/** Long runs of one case, such as DNA or digits, are content. */
function isEncoded(run: string): boolean {
  return /[a-z]/.test(run) && /[A-Z]/.test(run) && /[\d+/]/.test(run);
}
