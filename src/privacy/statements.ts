/** Strings and comments, in Python and in R. */
const STRING_OR_COMMENT =
  /("""|''')([^]*?)\1|(["'])((?:(?!\3)[^\\\n]|\\.)*)\3|#.*/g;
/** With the dots that R's names may have, and without. */
const WORDS = [/[\p{XID_Continue}.]+/gu, /\p{XID_Continue}+/gu];

/** A statement without its strings and comments. */
export interface Statement {
  text: string;
  /** Also without what is inside brackets: `a = f().g[]`. */
  outline: string;
  strings: string[];
}

/** A rough reading of code in any language. It also works on code that does not parse. */
export function statementsOf(source: string): Statement[] {
  const statements = [{ text: '', outline: '' }];
  // Each string is replaced by its number, by which its statement finds it again.
  const strings = stringsOf(source);
  let count = 0;
  const code = source.replace(STRING_OR_COMMENT, it =>
    it.startsWith('#') ? '' : `"${count++}"`
  );
  let depth = 0;
  for (const character of code.replaceAll('\\\n', ' ')) {
    const current = statements.at(-1);
    depth = Math.max(0, depth - Number(')]'.includes(character)));
    if (depth === 0 && '\n;'.includes(character)) {
      statements.push({ text: '', outline: '' });
    } else if (current) {
      current.text += character;
      current.outline += depth === 0 ? character : '';
    }
    depth += Number('(['.includes(character));
  }
  return statements
    .map(({ text, outline }) => ({
      text: text.trim(),
      outline: outline.trim(),
      strings: [...text.matchAll(/"(\d+)"/g)].map(
        ([, at]) => strings[Number(at)] ?? ''
      )
    }))
    .filter(({ text }) => text);
}

/** The contents of the strings in some code. */
export function stringsOf(source: string): string[] {
  return [...source.matchAll(STRING_OR_COMMENT)].flatMap(
    match => match[2] ?? match[4] ?? []
  );
}

/** Every word that could be a name, spelt as Python would bind it. */
export function wordsIn(text: string): string[] {
  const normal = text.normalize('NFKC');
  return WORDS.flatMap(word => normal.match(word) ?? []);
}
