/** Only tables whose header is not wrapped, and which have no `|`, can be read without their alignment. */
const TABLE =
  /^(shape: \([\d_, ]+\))\n┌[─┬]+┐\n((?:│ [^|\n]* │\n){3})╞[═╪]+╡\n((?:│ [^|\n]* │\n)*)└[─┴]+┘$/gm;

/** Polars' tables without their borders and padding, which tell the model nothing. */
export function withoutBorders(text: string): string {
  return text.replace(TABLE, (_, shape: string, head: string, body: string) => {
    const [names, , types] = head.split('\n').map(bareLine);
    const rows = body.split('\n').slice(0, -1).map(bareLine);
    return [shape, names, types, ...rows].join('\n');
  });
}

/** A space at the start of a value is part of the data, so it stays. */
function bareLine(line: string): string {
  return line
    .slice(2, -2)
    .split(' ┆ ')
    .map(value => value.trimEnd())
    .join('|');
}
