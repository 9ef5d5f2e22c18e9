import { isObject, parseJson } from '../base/json';

/** What some servers send before or after the real arguments. */
const PLACEHOLDER = /^\s*(\{\s*\}|null|"")?\s*$/;

/** A call's arguments, from fragments that are not always plain continuations. */
export class CallArguments {
  /** The JSON so far, which may be unfinished. */
  text = '';
  /** The latest fragment, and the text that came before it. */
  private last = '';
  private before = '';
  /** Whether each fragment has repeated the one before, and added to it. */
  private cumulative = true;

  add(fragment: string): void {
    if (!fragment) {
      return;
    }
    if (this.isEmpty) {
      this.text = this.last = '';
    }
    this.cumulative &&= fragment.startsWith(this.last);
    this.before = this.text;
    this.last = fragment;
    this.text += fragment;
  }

  get isEmpty(): boolean {
    return PLACEHOLDER.test(this.text);
  }

  /** Fragments that make no object in any way are left as they came, for the model to be told. */
  finish(): string {
    const { text, last, before } = this;
    const addsNothing =
      PLACEHOLDER.test(last) ||
      JSON.stringify(parseJson(last)) === JSON.stringify(parseJson(before));
    const readings = [
      this.isEmpty ? '{}' : text,
      addsNothing && before,
      this.cumulative && last,
      // JSON that was encoded twice.
      parseJson(text)
    ];
    return readings.find(isJsonObject) ?? text;
  }
}

export function isJsonObject(json: unknown): json is string {
  return (
    typeof json === 'string' &&
    json.trimEnd().endsWith('}') &&
    isObject(parseJson(json))
  );
}
