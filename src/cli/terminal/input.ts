import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { say } from './output';

/** Whether someone sees a question, and can answer it. */
export function isInteractive(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** A line that the user types. Undefined if the input ends, or `signal` aborts. */
export async function readLine(
  prompt: string,
  signal: AbortSignal
): Promise<string | undefined> {
  if (process.stdin.readableEnded) {
    return undefined;
  }
  say(prompt, ' ');
  // The terminal's own line editing leaves Ctrl+C a signal.
  const lines = createInterface({
    input: process.stdin,
    terminal: false,
    signal
  });
  try {
    const [line] = (await Promise.race([
      once(lines, 'line'),
      once(lines, 'close')
    ])) as [string?];
    return line?.trim();
  } finally {
    lines.close();
  }
}
