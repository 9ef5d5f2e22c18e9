const TABLE =
  /^(shape: \([\d_, ]+\))\n┌[─┬]+┐\n((?:(?:│ .* │|╞[═╪]+╡)\n)+)└[─┴]+┘$/gm;

/** Polars' tables without their borders and padding, which tell the model nothing. */
export function withoutBorders(text: string): string {
  return text.replace(TABLE, (_, shape: string, body: string) =>
    [shape, ...body.trimEnd().split('\n').map(bareLine)].join('\n')
  );
}

/** A space at the start of a value is part of the data, so it stays. */
function bareLine(line: string): string {
  return line.startsWith('╞')
    ? '==='
    : line
        .slice(2, -2)
        .split(' ┆ ')
        .map(value => value.trimEnd())
        .join('|');
}
