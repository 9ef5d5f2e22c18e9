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
