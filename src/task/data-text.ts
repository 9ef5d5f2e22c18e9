import { DataDiff } from '../notebook/kernel-undo';
import { EntryOf } from './entry';

const HEADING = 'Data changes:';

/** The lines that a result gains for the model. */
export function dataText({ data, more }: DataDiff): string {
  const rest = more > 0 ? [`${more} more changed.`] : [];
  return [HEADING, ...data.map(line => line.text), ...rest].join('\n');
}

/** A result's text without those lines, which the user is shown in their own language. */
export function resultOf({ text, diff }: EntryOf<'tool-ended'>): string {
  const start = diff ? text.lastIndexOf(`\n${HEADING}\n`) : -1;
  return start < 0 ? text : text.slice(0, start);
}
