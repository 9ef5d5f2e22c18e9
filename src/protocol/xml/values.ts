import { parseJson } from '../../base/json';
import { jsonTypeOf, Schema, typesOf } from './schema';

/** `<code json>` holds a JSON string: the way to write text that would be mistaken for markup. */
export const JSON_MARK = 'json';

/** What the text between an argument's tags stands for. Undefined if it is as good as absent. */
export function valueOf(written: string, schema: Schema | undefined): unknown {
  const types = schema ? typesOf(schema) : ['string'];
  if (types.length > 0 && !types.includes('string')) {
    const json = written.trim().replace(/^(True|False)$/, s => s.toLowerCase());
    const value = parseJson(json);
    // What is not JSON goes on as text, so that validation names the type that was wanted.
    return value === undefined ? json || undefined : value;
  }
  if (types.length === 1) {
    return withoutLayout(written);
  }
  const value = parseJson(written);
  const allowed = types.length === 0 || types.includes(jsonTypeOf(value));
  return allowed && value !== undefined && typeof value !== 'string'
    ? value
    : withoutLayout(written);
}

/** Where both tags stand on lines of their own, those two line breaks are not part of the text. */
function withoutLayout(text: string): string {
  const opening = /^\r?\n/.exec(text)?.[0];
  const lastBreak = text.lastIndexOf('\n');
  if (!opening || /[^ \t]/.test(text.slice(lastBreak + 1))) {
    return text;
  }
  const end = text.endsWith(opening, lastBreak + 1) ? opening.length : 1;
  return text.slice(opening.length, lastBreak + 1 - end);
}
