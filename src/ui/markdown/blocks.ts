import { Marked, MarkedToken } from 'marked';
import { mathsExtensions, MathsToken } from './maths';

export type Token = MarkedToken | MathsToken;

/** More text can still change the last block or merge it with the one before, so two stay open. */
const UNSETTLED_BLOCKS = 2;

const marked = new Marked({ extensions: mathsExtensions });

export function blocksOf(text: string): Token[] {
  try {
    return marked.lexer(text) as Token[];
  } catch {
    // Absurd nesting overflows the stack.
    return [{ type: 'text', raw: text, text }];
  }
}

/** Parses a text as it grows. Finished blocks keep their identity, and are not read again. */
export class BlockStream {
  private settled: Token[] = [];
  private settledText = '';

  read(source: string): Token[] {
    const text = source.replace(/\r\n?/g, '\n');
    if (!text.startsWith(this.settledText)) {
      [this.settled, this.settledText] = [[], ''];
    }
    const rest = text.slice(this.settledText.length);
    const tail = blocksOf(rest);
    const blocks = [...this.settled, ...tail];
    const finished = tail.slice(0, firstUnsettled(tail));
    const raw = finished.map(block => block.raw).join('');
    // The lexer alters the source of some blocks. Those cannot be skipped next time.
    if (rest.startsWith(raw)) {
      this.settled.push(...finished);
      this.settledText += raw;
    }
    return blocks;
  }
}

/**
 * The index of the first block that may still change. It follows a blank line, so no
 * formula is open.
 */
function firstUnsettled(blocks: readonly Token[]): number {
  const starts = blocks.flatMap((block, index) => {
    const above = blocks[index - 1]?.raw ?? '';
    return block.type !== 'space' && above.endsWith('\n\n') ? [index] : [];
  });
  return starts.at(-UNSETTLED_BLOCKS) ?? 0;
}
