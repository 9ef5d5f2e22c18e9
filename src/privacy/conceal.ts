import { Cell } from '../notebook/cell';
import { Output } from '../notebook/output';
import { terminalText } from '../base/plain-text';
import { PRIVATE_SOURCE } from './stand-ins';

const HIDDEN_FRAMES = '[The rest of the traceback is in a private cell.]';
const HIDDEN_LINE = '[a line of a private cell]';
/** A frame in a module, where a line such as `else:` is no quote. */
const IN_MODULE = /^\s*File (?!\S*(?:ipykernel_|<ipython-input))/;
const GUTTER = /^\s*(-*>)?\s*\d+\s/;
/** Shorter lines, such as a closing bracket, turn up in any output. */
const SHORTEST_QUOTE = 5;

/** Cells as the model may know them. */
export function conceal(cells: Cell[]): Cell[] {
  if (!cells.some(cell => cell.private)) {
    return cells;
  }
  const code = new PrivateCode(cells);
  return cells.map(cell => ({
    ...cell,
    failed: cell.failed,
    toJSON: () => cell.toJSON(),
    outputs: () => (cell.private ? [] : code.removeFrom(cell.outputs())),
    ...(cell.private && {
      source: PRIVATE_SOURCE,
      editable: false,
      deletable: false
    })
  }));
}

/** Finds private cells where other cells' tracebacks and warnings quote them. */
export class PrivateCode {
  private quotable: Set<string> | undefined;

  constructor(private readonly cells: readonly Cell[]) {}

  removeFrom(outputs: Output[]): Output[] {
    if (!this.cells.some(cell => cell.private)) {
      return outputs;
    }
    return outputs.map(output => {
      if (output.output_type === 'stream' && output.name === 'stderr') {
        const lines = terminalText(output.text).split('\n');
        const kept = lines.map(it => (this.quotes(it) ? HIDDEN_LINE : it));
        return { ...output, text: kept.join('\n') };
      }
      return output.output_type === 'error' ? this.cut(output) : output;
    });
  }

  /** The message goes too, since it often holds the value that was wrong. */
  private cut(error: Extract<Output, { output_type: 'error' }>): Output {
    const first = error.traceback.findIndex(frame => this.isPrivate(frame));
    if (first < 0) {
      return error;
    }
    const traceback = [...error.traceback.slice(0, first), HIDDEN_FRAMES];
    return { ...error, evalue: '(private)', traceback };
  }

  private isPrivate(frame: string): boolean {
    const text = terminalText(frame);
    const count = Number(/^\s*(?:Cell|Input) In ?\[(\d+)\]/.exec(text)?.[1]);
    return (
      this.cells.some(cell => cell.private && cell.executionCount === count) ||
      (!IN_MODULE.test(text) &&
        text.split('\n').some(line => this.quotes(line)))
    );
  }

  private quotes(line: string): boolean {
    const lines = (this.quotable ??= this.ownLines());
    return lines.has(line.trim()) || lines.has(line.replace(GUTTER, '').trim());
  }

  /** The lines that only private cells have. */
  private ownLines(): Set<string> {
    const linesOf = (wanted: boolean): string[] =>
      this.cells
        .filter(cell => Boolean(cell.private) === wanted)
        .flatMap(cell => cell.source.split('\n').map(line => line.trim()));
    const known = new Set(linesOf(false));
    return new Set(
      linesOf(true).filter(it => it.length >= SHORTEST_QUOTE && !known.has(it))
    );
  }
}
