import { cutMiddle } from '../base/budget';
import { Output } from '../notebook/output';
import { terminalText } from '../base/plain-text';

const TOKENS = 500;
const DECORATION =
  /^(-{10,}|.*Traceback \(most recent call last\)|.*above exception.*:)?$/;
const LIBRARY = /^(File )?\S*(-packages|lib[\\/]python|\\Lib\\|\.pyx|\.pxi)/;
const FAILING_LINE = /^-*> *\d+ /;
const FRAME_LINES =
  /^(?:(?:Cell In ?\[\d+\], l|L)ine \d+(?:, in .*)?|File \S+:\d+.*|-+> *\d+ .*)$/gm;
/** Library frames that follow each other as Python prints them, with the last as the group. */
const PRINTED_LIBRARY_FRAMES =
  /^( {2}File "[^"\n]*(?:-packages|lib[\\/]python|\\Lib\\)[^"\n]*", line .*\n(?: {4}.*\n)*)+/gm;
/** How a syntax error names the cell, which the traceback names better. */
const TEMPORARY_FILE = / \(\d+\.py, line \d+\)$/;

/** An error as its name and value, after the lines of the user's code that led to it. */
export function shortTraceback(
  error: Extract<Output, { output_type: 'error' }>
): string {
  const value = error.evalue.replace(TEMPORARY_FILE, '');
  const summary = terminalText(`${error.ename}: ${value}`).trim();
  const frames = error.traceback
    .map(frame => terminalText(frame).trim())
    .map(frame => frame.replace(`\n${summary}`, ''))
    .filter(frame => !DECORATION.test(frame) && frame !== summary);
  const deepest = frames.findLastIndex(frame => LIBRARY.test(frame));
  const kept = frames
    .filter((frame, index) => index === deepest || !LIBRARY.test(frame))
    .map(shortFrame);
  const text = [...new Set(kept), shortQuotes(summary)].join('\n');
  return cutMiddle(text, TOKENS);
}

/** Shortens the tracebacks that a message quotes, as scikit-learn does for each failed fit. */
export function shortQuotes(text: string): string {
  return text.replace(PRINTED_LIBRARY_FRAMES, (_, deepest: string) =>
    deepest.replace(/(?<=File ")[^"]*-packages[\\/]|^ +[~^]+\n/gm, '')
  );
}

function shortFrame(frame: string): string {
  const [place = '', ...lines] = frame.split('\n');
  if (LIBRARY.test(place)) {
    return place.replace(/^(File )?\S*-packages[\\/]/, 'File ');
  }
  const failing = lines.find(line => FAILING_LINE.test(line));
  return failing ? `${place}\n${failing}` : frame;
}

/** A text without the frames of its tracebacks, whose numbers count lines and are no results. */
export function withoutFrames(text: string): string {
  return text.replace(FRAME_LINES, '');
}
