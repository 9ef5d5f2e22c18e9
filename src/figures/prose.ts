import { Figure, figuresIn } from '../describe/figures';
import { formulaAt } from './dollars';
import { DATE, stemsOf } from './words';

/** Where digits are not figures: code, addresses, tags, references, and the numbers of lists and headings. */
const NOT_PROSE =
  /^ *```\w.*\n[^]*?(^ *```|$(?![^]))|\]\([^)]*\)|https?:\S+|<!--[^]*?-->|<\/?\w[^<>]*>|&#\d+;|\[\^?\d+\]|^[ >#*-]*\d+[.)](?=\s|\*)|^#+ \d+(\.\d+)*|\b(step|cell|line|fig(ure|\.)|table|question|chapter|section|part|page|exercise|example|version|python|pandas) \[?\d[\d.]*/gim;
const SENTENCE_END = /(?<=[.!?])\s+(?=\p{Lu})|(?<=[。！？])|\n/u;
/** A sentence about a method, and the constants that methods have. */
const METHOD =
  /percentile|quartile|confidence|\bCI\b|interval|signific|alpha|threshold|\bIQR\b|\bp(-value)?\b[^.]{0,30}([<>≤≥]|than|below|above)/i;
const CONSTANT =
  /^(0?[.,](1|10|05|01|001|0001)|1[.,](5|96)|(1|5|25|50|75|90|95|99)\s?\\?%)$/;
const YEAR = /^(19|20)\d\d$/;
const INLINE_MATHS = /(?<!\\)\$((?:[^$\n]|\n(?!\n))+)(?<!\\)\$(?!\d)/g;
const BLOCK = /```[^]*?```|\$\$[^]*?\$\$|\\begin\{(\w+\*?)\}[^]*?\\end\{\1\}/g;
/** A formula or a piece of code that states a result, as in `R^2 = 0.82`. Its groups are the name and the value. */
const RESULT =
  /^(?:([^=]{1,24})(?:=|\\approx))?\s*(-?[\d.,]*\d\s?(?:\\%|\\times ?10\^\S+)?)\s*$/;
/** How much of a very long sentence counts as a figure's surroundings, on each side. */
const REACH = 200;

/** A figure in a Markdown text. */
export interface Statement extends Figure {
  /** With its minus sign, if it has one. */
  signed: string;
  sentence: string;
  /** The stems of its sentence. */
  words: ReadonlySet<string>;
  /** Those of the words just before and after it. */
  neighbours: string[];
}

/** The figures of a Markdown text that could be results. Years and the constants of methods are not. */
export function statementsIn(markdown: string): Statement[] {
  return markdown
    .replace(NOT_PROSE, ' ')
    .split(SENTENCE_END)
    .flatMap(sentence =>
      figuresIn(sentence)
        .filter(({ text }) => !YEAR.test(text))
        .filter(({ text }) => !(CONSTANT.test(text) && METHOD.test(sentence)))
        .map(figure => statementOf(figure, sentence))
    );
}

/** A figure with the minus sign before it. The dash of a range, as in "5-10", is none. */
export function withSign({ text, offset }: Figure, line: string): string {
  const before = line.slice(Math.max(0, offset - 2), offset);
  return (/(?<![\p{L}\d%-])[-−]$/u.exec(before)?.[0] ?? '') + text;
}

function statementOf(figure: Figure, sentence: string): Statement {
  const [start, end] = [figure.offset, figure.offset + figure.text.length];
  const before = stemsOf(sentence.slice(Math.max(0, start - REACH), start));
  const after = stemsOf(sentence.slice(end, end + REACH));
  // In "r = 0.66, n = 172", n is no neighbour of 0.66.
  const ends = /^[*_`]*[,;.)]/.test(sentence.slice(end, end + 4));
  return {
    ...figure,
    signed: withSign(figure, sentence),
    sentence,
    words: new Set([...before, ...after]),
    neighbours: [...before.slice(-1), ...after.slice(0, ends ? 0 : 1)]
  };
}

/** A Markdown cell without its dates, and without the code and formulas that state no result. */
export function findingsOf(source: string): string {
  const resultIn = (span: string): string => {
    const [, name = '', value = ''] = RESULT.exec(span) ?? [];
    return `${name.replace(/\d/g, '')} ${value}`;
  };
  return source
    .replace(BLOCK, ' ')
    .replace(/`([^`\n]+)`/g, (_, code: string) => resultIn(code))
    .replace(INLINE_MATHS, (span, tex: string) =>
      formulaAt(span) || /\\[a-z]/i.test(tex) ? resultIn(tex) : span
    )
    .replace(DATE, ' ');
}
