// eslint-disable-next-line no-control-regex
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))/g;

/** What a terminal would show: no colours, and the last state of a line that was redrawn. */
export function terminalText(text: string): string {
  return redraw(text.replace(ESCAPES, ''));
}

/** Applies carriage returns and backspaces as JupyterLab does before it stores a stream: by overwriting. */
export function redraw(text: string): string {
  return /[\r\b]/.test(text)
    ? text.split('\n').map(redrawLine).join('\n')
    : text;
}

function redrawLine(line: string): string {
  let [written, rest] = ['', ''];
  for (const part of line.split(/([\r\b])/)) {
    if (part === '\r') {
      [written, rest] = ['', written + rest];
    } else if (part === '\b') {
      written = written.slice(0, -1);
    } else {
      [written, rest] = [written + part, rest.slice(part.length)];
    }
  }
  return written + rest;
}

/** The first line that holds text, cut to a length. */
export function firstLine(text: string, length: number): string {
  const line = /\S.*/.exec(text)?.[0].trimEnd() ?? '';
  const characters = [...line.slice(0, 2 * length + 2)];
  return characters.length > length
    ? `${characters.slice(0, length).join('')}…`
    : line;
}

/** Markdown without the marks of its headings, bold text, code and links, for where it cannot be drawn. */
export function withoutMarks(markdown: string): string {
  return markdown.replace(
    /^#+ +|`([^`\n]+)`|(?<![\w)])\*\*(\S.*?)\*\*|(?<![\w\])])\[([^[\]\n]+)\]\(\S+?\)/gm,
    (_, code?: string, bold?: string, link?: string) =>
      code ?? withoutMarks(bold ?? link ?? '')
  );
}
