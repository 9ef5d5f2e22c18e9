import blockCues from './prose/block-cues.md';
import callCues from './prose/call-cues.md';
import { render, Values } from './template';

/*
 * A cue ends a request, and says what form the next reply is to take.
 * A small model heeds the last lines that it has read far more than its system prompt.
 */

export function cueForBlocks(values: Values): string {
  return render(blockCues, values);
}

export function cueForCalls(values: Values): string {
  return render(callCues, values);
}
