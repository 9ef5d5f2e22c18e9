import { cutMiddle } from '../base/budget';
import { Cell } from '../notebook/cell';
import { describeOutputs } from './output-text';
import { firstLine } from '../base/plain-text';
import { maskSecrets, maskText } from '../privacy/secrets';

const OUTLINE_WIDTH = 60;

/** A source as the model may see it. Secrets are masked before any cut, since a part of one is not recognised. */
export function shownSource(source: string): string {
  return maskText(source);
}

function stateOf(cell: Cell): string {
  if (cell.type !== 'code') {
    return cell.type;
  }
  if (cell.running) {
    return 'code, running';
  }
  const count = cell.executionCount;
  if (count === null) {
    return cell.failed ? 'code, failed' : 'code, not run';
  }
  const kernel = cell.fromEarlierKernel ? ' of an earlier kernel' : '';
  return `code [${count}]${kernel}${cell.failed ? ', failed' : ''}`;
}

/** A cell in one line. */
export function outlineLine(cell: Cell, id: string): string {
  const start = firstLine(maskSecrets(cell.source), OUTLINE_WIDTH);
  const more = cell.source.trim().split('\n').length - 1;
  return `${id} (${stateOf(cell)}) ${start || '(empty)'}${more ? ` (+${more} lines)` : ''}`;
}

/** All that comes before a cell's outputs in its full text. */
export function cellHead(cell: Cell, id: string, source = cell.source): string {
  const locked = cell.editable ? '' : ', read-only';
  return `--- cell ${id} (${stateOf(cell)}${locked})\n${shownSource(source)}`;
}

export const OUTPUT_RULE = '\n--- output\n';

/** A cell with its source and its outputs each cut to a number of tokens. */
export function cellExcerpt(
  cell: Cell,
  id: string,
  tokens: { source: number; outputs: number }
): string {
  const source = cutMiddle(shownSource(cell.source), tokens.source);
  const { text } = describeOutputs(cell.outputs());
  const outputs = text && OUTPUT_RULE + cutMiddle(text, tokens.outputs);
  return cellHead(cell, id, source) + outputs;
}
