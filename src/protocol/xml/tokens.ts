export interface Tag {
  name: string;
  kind: 'open' | 'close' | 'empty';
  attributes: string;
}

export interface Token {
  text: string;
  tag?: Tag;
}

/** A tag, a run of fence characters, a line break, or other text. */
const TOKEN =
  /<(\/?)([A-Za-z_][\w.-]{0,63})( [^<>\n]{0,200}?)?(\/?)>|`{1,64}|~{1,64}|\n|[^<`~\n]+|</y;

/** An end of text that more text could turn into another token. It is short, which keeps scanning linear. */
const UNFINISHED =
  /(<\/?([A-Za-z_][\w.-]{0,63}( [^<>\n]{0,200})?\/?)?|`{1,63}|~{1,63})$/y;

/** Splits a stream so that tags and fences come whole, wherever the chunks end. */
export class Tokenizer {
  private held = '';

  push(chunk: string): Token[] {
    return this.split(this.held + chunk, false);
  }

  end(): Token[] {
    return this.split(this.held, true);
  }

  private split(source: string, last: boolean): Token[] {
    const tokens: Token[] = [];
    let position = 0;
    while (position < source.length) {
      TOKEN.lastIndex = UNFINISHED.lastIndex = position;
      const match =
        last || !UNFINISHED.test(source) ? TOKEN.exec(source) : null;
      if (!match) {
        break;
      }
      tokens.push(tokenOf(match));
      position += match[0].length;
    }
    this.held = source.slice(position);
    return tokens;
  }
}

function tokenOf(match: RegExpExecArray): Token {
  const [text, closes, name, attributes = '', empty] = match;
  const kind = closes ? 'close' : empty ? 'empty' : 'open';
  return name
    ? { text, tag: { name, kind, attributes: attributes.trim() } }
    : { text };
}

export function isBlank({ text }: Token): boolean {
  return !/\S/.test(text);
}
