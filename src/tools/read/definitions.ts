import { firstLine } from '../../base/plain-text';

const WIDTH = 120;

interface Syntax {
  files: RegExp;
  definition: RegExp;
  /** Opens and closes text in which nothing is defined. */
  quote?: RegExp;
}

const PYTHON = /^\s*(async def|def|class) \w|^[A-Z][A-Z\d_]*\s?(:[^=]+)?=/;
const R =
  /^\s*[\w.`]+\s*(<-|=)\s*(function|\\|setClass|setRefClass|R6Class)\s?\(/;
const HEADING = /^#{1,6} \S/;

const SYNTAXES: Syntax[] = [
  { files: /\.pyi?$/, definition: PYTHON, quote: /"""|'''/g },
  { files: /\.r$/, definition: R },
  {
    files: /\.(md|markdown|rmd|qmd)$/,
    definition: HEADING,
    quote: /^\s*(```|~~~)/g
  },
  {
    files: /\.ipynb$/,
    definition: new RegExp(
      `^--- cell |^\\s*(async def|def|class) \\w|${R.source}`
    )
  },
  {
    files: /\.jl$/,
    definition: /^\s*(function|macro|module|(mutable )?struct|abstract type) /
  },
  {
    files: /\.[cm]?[jt]sx?$/,
    definition:
      /^(export )?(default )?(abstract |async )?(function\*?|class|interface|type|enum|const) /
  },
  { files: /\.sql$/, definition: /^\s*create\s/i },
  { files: /\.(sh|bash|zsh)$/, definition: /^(function \w|[\w-]+\s?\(\))/ },
  { files: /\.(toml|ini|cfg)$/, definition: /^\[/ },
  { files: /\.ya?ml$/, definition: /^[\w"'][^:]*:/ },
  { files: /\.tex$/, definition: /^\\(chapter|(sub)*section)\b/ },
  {
    files: /\.(go|rs|java|scala|kt|swift|rb|m|f90)$/,
    definition:
      /^\s*((pub|public|private|static|final|async) )*(func|fn|fun|def|function|subroutine|class|struct|enum|trait|impl|interface|module|object|type) /
  }
];

interface Definition {
  /** Counted from 1. */
  line: number;
  text: string;
}

/** The lines that start a definition or a section, or undefined for an unknown kind of file. */
export function definitionsIn(
  path: string,
  lines: readonly string[]
): Definition[] | undefined {
  const syntax = SYNTAXES.find(({ files }) => files.test(path.toLowerCase()));
  if (!syntax) {
    return undefined;
  }
  const found: Definition[] = [];
  let openQuote: string | undefined;
  lines.forEach((line, index) => {
    const start = line.slice(0, 2 * WIDTH);
    if (!openQuote && syntax.definition.test(start)) {
      const indent = start.slice(0, start.search(/\S/));
      found.push({ line: index + 1, text: indent + firstLine(start, WIDTH) });
    }
    for (const quote of (syntax.quote && line.match(syntax.quote)) ?? []) {
      const mark = quote.trim();
      openQuote = openQuote === mark ? undefined : (openQuote ?? mark);
    }
  });
  return found;
}
