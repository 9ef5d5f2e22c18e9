import { cutMiddle } from '../../base/budget';
import { maskText } from '../../privacy/secrets';
import { differingSpan } from '../../workspace/replace';
import { Target } from '../target';

const TOKENS = 150;
const WHOLE_UP_TO_LINES = 8;

/** Quotes the changed lines of a cell, read back from the notebook after a write. */
export function readBack(
  target: Target,
  cellId: string,
  before: string
): string {
  const { source } = target.cell(cellId);
  const lines = maskText(source).split('\n');
  const span = differingSpan(before, source);
  const lineAt = (offset: number): number =>
    source.slice(0, offset).split('\n').length;
  const from = Math.max(1, lineAt(span.start) - 1);
  const to = Math.min(lines.length, lineAt(span.start + span.text.length) + 1);
  const whole =
    lines.length <= WHOLE_UP_TO_LINES || to - from + 1 === lines.length;
  const text = (whole ? lines : lines.slice(from - 1, to)).join('\n');
  const part = whole ? '' : `, in lines ${from}-${to} of ${lines.length}`;
  return `Cell ${target.short(cellId)} now reads${part}:\n${cutMiddle(text, TOKENS)}`;
}
