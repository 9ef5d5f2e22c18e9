import { countTokens } from '../../base/budget';
import { Translation } from '../../base/translation';

/** The estimated size of a text, for the user. */
export function tokensOf(text: string, trans: Translation): string {
  const count = countTokens(text);
  return trans._n('%2 token', '%2 tokens', count, count.toLocaleString());
}
