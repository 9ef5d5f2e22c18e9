export const MOST_LINES = 12;

const FENCED = /^ {0,3}```.*\n([^]*?)(?:\n {0,3}```|$(?![^]))/m;

/** The part of a model's reply that goes in between `before` and `after`. */
export function insertionOf(
  reply: string,
  before: string,
  after: string
): string {
  const code = (FENCED.exec(reply)?.[1] ?? reply).replaceAll('<caret/>', '');
  const lines = withoutEcho(code, before).trimEnd().split('\n');
  const [restOfLine = '', ...below] = after.split('\n');
  const rest = restOfLine.trim();
  if (rest) {
    // Text after the caret, such as an auto-closed `"]`, stays. Insert only what comes before it.
    const [line = ''] = lines;
    const at = line.endsWith(rest)
      ? line.length - rest.length
      : line.indexOf(rest);
    return at < 0 ? line : line.slice(0, at);
  }
  const next = below.find(line => line.trim());
  const repeated = lines.findIndex((line, index) => index > 0 && line === next);
  return lines
    .slice(0, repeated < 0 ? MOST_LINES : Math.min(repeated, MOST_LINES))
    .join('\n')
    .trimEnd();
}

/**
 * Removes the code that the model repeated. It is asked for one line, but may repeat more
 * or none.
 */
function withoutEcho(code: string, before: string): string {
  const lines = before.split('\n');
  const reply = code.trimStart();
  for (let first = 0; first < lines.length; first++) {
    const echo = lines.slice(first).join('\n').trimStart();
    if (echo && reply.startsWith(echo)) {
      return reply.slice(echo.length);
    }
  }
  const typed = lines.at(-1)?.trim() ?? '';
  if (typed && typed.startsWith(reply.trimEnd())) {
    return '';
  }
  return /(^|\s)$/.test(before) ? reply : code;
}
