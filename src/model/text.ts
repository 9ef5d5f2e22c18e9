/** Text as every provider accepts it. */
import { Image } from '../notebook/output';

export function nonEmpty(text: string): string {
  return text.trim() ? wellFormed(text) : '(empty)';
}

/** Half of a surrogate pair is not valid UTF-8. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\ufffd');
}

export function dataUrl({ mimeType, base64 }: Image): string {
  return `data:${mimeType};base64,${base64}`;
}
