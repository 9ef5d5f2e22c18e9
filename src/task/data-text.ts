import { english } from '../base/translation';
import { DataDiff } from '../notebook/kernel-undo';
import { lineText } from './data-words';
import { EntryOf } from './entry';

const HEADING = 'Data changes:';

/** The lines that a result gains for the model. */
export function dataText({ data, more }: DataDiff): string {
  const rest = more > 0 ? [`${more} more changed.`] : [];
  const lines = data.map(
    line =>
      `${line.warning ? 'WARNING: ' : ''}${line.name}: ${lineText(line, english)}`
  );
  return [HEADING, ...lines, ...rest].join('\n');
}

/** A result's text without those lines, which the user is shown in their own language. */
export function resultOf({ text, diff }: EntryOf<'tool-ended'>): string {
  const start = diff ? text.lastIndexOf(`\n${HEADING}\n`) : -1;
  return start < 0 ? text : text.slice(0, start);
}
