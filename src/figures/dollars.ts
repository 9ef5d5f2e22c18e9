/** Pandoc's rule, so that "from $5 to $12" is not maths, tightened for "($)" and "$HOME/$USER". */
const FORMULA = /^\$(?![\s)\],.;:/])((?:\\.|[^\\$`\n])+?)(?<!\s)\$(?![A-Z\d])/;
/** An amount followed by words or a bracket, and by nothing that only TeX has. */
const PRICE_AND_PROSE =
  /^[\d.,]+(?![^]*[\\^_{=]).*?(\s\p{L}{2}|\([^)]*$|\s[kM]$)/u;

/** Code, display maths, escapes, tags and addresses, in which a dollar sign stays as it is. */
const VERBATIM = String.raw`(\x60+)[^]*?\1|\$\$[^]*?\$\$|\\+[^]|<\w[^<>]*>|https?:\S+`;
const FENCED =
  /(^ *(?:```|~~~)[^]*?(?:^ *(?:```|~~~)|$(?![^]))|\n *\n|^(?: {4}|\t)(?![ \t]*[-*+\d]).*)/m;
/** What stands on the two sides of a dollar sign that means money: "$5", "$ 5", "5 $", "k$" or "($)". */
const BEFORE_MONEY = /(\d ?|\b(k|M|US)|\()$/;
const AFTER_MONEY = /^\$[ -]?\.?\d/;

/** Markdown takes one backslash, and MathJax needs the other. */
const ESCAPED = String.raw`\\$`;

/** The inline formula with which a text starts, if its dollar sign is no currency's. */
export function formulaAt(text: string): RegExpExecArray | null {
  const match = FORMULA.exec(text);
  return match && PRICE_AND_PROSE.test(match[1] ?? '') ? null : match;
}

/**
 * Jupyter sets whatever stands between two dollar signs as maths. This escapes those of prices,
 * except in the lines that the cell had `before`.
 */
export function escapePrices(source: string, before = ''): string {
  const old = new Set(before.split('\n'));
  const lines = source.split('\n');
  return source
    .split(FENCED)
    .map((part, index) => (index % 2 === 0 ? escapeParagraph(part) : part))
    .join('')
    .split('\n')
    .map((line, index) => (old.has(lines[index] ?? '') ? lines[index] : line))
    .join('\n');
}

function escapeParagraph(text: string): string {
  if (text.indexOf('$') === text.lastIndexOf('$')) {
    return text;
  }
  let formulaEnd = 0;
  const tokens = new RegExp(String.raw`${VERBATIM}|\$`, 'g');
  return text.replace(tokens, (token, _, at: number) => {
    if (token !== '$' || at < formulaEnd) {
      return token === '\\$' && at >= formulaEnd ? ESCAPED : token;
    }
    const rest = text.slice(at, at + 1000);
    const isMoney =
      AFTER_MONEY.test(rest) ||
      BEFORE_MONEY.test(text.slice(Math.max(0, at - 3), at));
    // Jupyter also takes "$ x $" and "$ 2^n $" for formulas.
    const loose = isMoney ? /^\$[^$]*[\\^{][^$]*[^$\\]\$(?!\d)/ : /^\$[^$]+\$/;
    const formula = formulaAt(rest) ?? loose.exec(rest);
    formulaEnd = at + (formula?.[0].length ?? 0);
    return isMoney && !formula ? ESCAPED : token;
  });
}
