import { countTokens, cutMiddle, fitting } from '../base/budget';
import { Refusal } from '../base/errors';
import { fingerprint } from '../base/fingerprint';

const SCHEME = 'sidecell:result/';
const KEPT = 10;
/** Tokens kept free for notes beside a result. */
const MARGIN = 200;

/**
 * Keeps the latest results that were over budget, so that the model can read the rest
 * without calling the tool again.
 */
export class LongResults {
  private readonly texts = new Map<string, string>();

  static owns(uri: string): boolean {
    return uri.startsWith(SCHEME);
  }

  /** Returns the text if it fits, or else its start and end with a hint on reading the rest. */
  fit(text: string, budget: number): string {
    if (countTokens(text) <= budget - MARGIN) {
      return text;
    }
    const uri = SCHEME + fingerprint(text);
    this.texts.delete(uri);
    this.texts.set(uri, text);
    [...this.texts.keys()].slice(0, -KEPT).forEach(it => this.texts.delete(it));
    return cutMiddle(text, budget - MARGIN, offset => howToPage(uri, offset));
  }

  page(uri: string, offset: number, budget: number): string {
    const text = this.texts.get(uri);
    if (text === undefined) {
      throw new Refusal('That result is no longer kept.');
    }
    if (offset >= text.length) {
      throw new Refusal(`The result ends at offset ${text.length}.`);
    }
    const part = fitting(text.slice(offset), budget - MARGIN);
    const next = offset + part.length;
    return next < text.length
      ? `${part}\n[… ${text.length - next} more characters; ${howToPage(uri, next)} …]`
      : part;
  }
}

function howToPage(uri: string, offset: number): string {
  return `access_mcp_resource uri="${uri}" offset=${offset}`;
}
