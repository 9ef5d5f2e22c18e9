/** What could move the cursor, send the terminal a command or reorder text. */
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Text from a model or a cell stays text, so that it cannot hide a line of what the user approves. */
function visible(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(
      CONTROLS,
      it => `\\u${it.charCodeAt(0).toString(16).padStart(4, '0')}`
    );
}

/** Writes progress to standard error. */
export function say(text: string, end = '\n'): void {
  process.stderr.write(visible(text) + end);
}

/** Writes a result to standard output. */
export function print(text: string): void {
  process.stdout.write(`${visible(text)}\n`);
}

export function indented(text: string): string {
  return text.replace(/^/gm, '    ');
}
