import type { TokenizerExtension } from 'marked';
import { formulaAt } from '../../figures/dollars';

export interface MathsToken {
  type: 'maths';
  raw: string;
  tex: string;
  display: boolean;
}

/** Text that stays within a paragraph, and holds no code. */
const BODY = /(?:(?!\n *\n)[^`])+?/.source;

const DISPLAY = new RegExp(
  String.raw`^ {0,3}(?:\$\$(${BODY})\$\$|\\\[(${BODY})\\\]|(\\begin\{(\w+\*?)\}${BODY}\\end\{\4\}))`
);

const PARENTHESES = new RegExp(String.raw`^\\\((${BODY})\\\)`);

/** Commands that could load a URL, or change how the notebook's own formulas are set. */
const UNSAFE =
  /\\(?:href|style|class|cssId|data|bbox|mmlToken|unicode|require|setOptions|label|[egx]?def|let|(?:re)?new(?:command|environment|tagform)|Newextarrow|Declare[A-Za-z]+|definecolor)(?![A-Za-z])|url\s*\(/;

export function isSafeTex(tex: string): boolean {
  return !UNSAFE.test(tex);
}

function tokenOf(
  match: RegExpExecArray | null,
  display: boolean
): MathsToken | undefined {
  const tex = match?.slice(1).find(Boolean);
  return match && tex
    ? { type: 'maths', raw: match[0], tex, display }
    : undefined;
}

/** A block formula is matched first, because its lines may look like a list or a heading. */
const block: TokenizerExtension = {
  name: 'maths',
  level: 'block',
  start(source) {
    // Search only to the end of the paragraph.
    const next = /\n(?: *\n| {0,3}(\$\$|\\\[|\\begin\{))/.exec(source);
    return next?.[1] ? next.index : undefined;
  },
  tokenizer: source => tokenOf(DISPLAY.exec(source), true)
};

const inline: TokenizerExtension = {
  name: 'maths',
  level: 'inline',
  start: source => /\$|\\[([]/.exec(source)?.index,
  tokenizer(source, before) {
    // A dollar sign inside a word, as in R's df$a, does not start a formula.
    const inWord = /\w$/.test(before.at(-1)?.raw.slice(-1) ?? '');
    return (
      tokenOf(DISPLAY.exec(source), true) ??
      tokenOf(PARENTHESES.exec(source), false) ??
      (inWord ? undefined : tokenOf(formulaAt(source), false))
    );
  }
};

export const mathsExtensions = [block, inline];
