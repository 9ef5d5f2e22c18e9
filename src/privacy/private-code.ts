import { terminalText } from '../base/plain-text';
import { Cell } from '../notebook/cell';
import { Output, textOf } from '../notebook/output';
import { WIDGET_TEXT } from '../notebook/widgets';
import { occurrences, replaceSpans } from './span';
import { standInFor } from './stand-ins';
import { stringsOf } from './statements';

const HIDDEN_FRAMES = '[… the rest of the traceback is in a private cell …]';
/** A frame in a module, where a line such as `else:` is no quote. */
const IN_MODULE = /^\s*File (?!\S*(?:ipykernel_|<ipython-input))/;
const GUTTER = /^\s*(-*>)?\s*\d+\s/;
/** Shorter lines and strings turn up in any output. */
const SHORTEST_QUOTE = 5;
/** A line that holds a value, and that is too long to turn up by chance. */
const TELLING_LINE = /^(?=.*(?:["']|\d{3})).{10,}$/;
/** A string that is more than a word or a date, which a public table could hold as well. */
const TELLING_STRING = /^(?=.*\p{L})(?=.*[^\p{L}_]).{8,}$/u;

/** Finds the code of private cells where other text quotes it. */
export class PrivateCode {
  /** The lines, and the strings, that only private cells have. */
  private readonly lines: Set<string>;
  private readonly strings: string[];

  constructor(
    private readonly cells: readonly Cell[],
    privateSources: readonly string[]
  ) {
    const known = cells
      .flatMap(cell => (cell.private ? [] : cell.source))
      .join('\n');
    const isOwn = (text: string): boolean =>
      text.length >= SHORTEST_QUOTE && !known.includes(text);
    const lines = privateSources.flatMap(source => source.split('\n'));
    this.lines = new Set(lines.map(line => line.trim()).filter(isOwn));
    this.strings = privateSources.flatMap(stringsOf).filter(isOwn);
  }

  /** The lines to hide in any text, as they are written and as a notebook's file holds them. */
  get tellingLines(): string[] {
    return [...this.lines]
      .filter(line => TELLING_LINE.test(line))
      .flatMap(line => [line, JSON.stringify(line).slice(1, -1)]);
  }

  removeFrom(outputs: Output[]): Output[] {
    const telling = this.strings.filter(text => TELLING_STRING.test(text));
    return outputs.map(output => {
      if (output.output_type === 'error') {
        return this.cut(output);
      }
      if (output.output_type !== 'stream') {
        // Private code can write into a widget that a public cell has made.
        const data = Object.entries(output.data).filter(
          ([type]) => type !== WIDGET_TEXT
        );
        const entries = data.map(([type, value]) => {
          const shown = type.startsWith('image/')
            ? value
            : hideWithin(
                telling,
                type.endsWith('json') ? value : textOf(value)
              );
          return [type, shown] as const;
        });
        return { ...output, data: Object.fromEntries(entries) };
      }
      const text = terminalText(output.text);
      return {
        ...output,
        text:
          output.name === 'stderr' ? this.inWarnings(text) : hide(telling, text)
      };
    });
  }

  private inWarnings(text: string): string {
    return hide(
      this.strings,
      text.replace(/\S.*/g, line =>
        this.quotes(line) ? standInFor('private', line) : line
      )
    );
  }

  /** From a private frame on, the message goes too, since it often holds the value that was wrong. */
  private cut(error: Extract<Output, { output_type: 'error' }>): Output {
    const frames = error.traceback.map(terminalText);
    const first = frames.findIndex(frame => this.isPrivate(frame));
    const kept =
      first < 0 ? frames : [...frames.slice(0, first), HIDDEN_FRAMES];
    return {
      ...error,
      evalue: first < 0 ? hide(this.strings, error.evalue) : '(private)',
      traceback: kept.map(frame => hide(this.strings, frame))
    };
  }

  private isPrivate(frame: string): boolean {
    const count = Number(/^\s*(?:Cell|Input) In ?\[(\d+)\]/.exec(frame)?.[1]);
    return (
      this.cells.some(cell => cell.private && cell.executionCount === count) ||
      (!IN_MODULE.test(frame) &&
        frame.split('\n').some(line => this.quotes(line)))
    );
  }

  private quotes(line: string): boolean {
    return [line, line.replace(GUTTER, '')].some(it =>
      this.lines.has(it.trim())
    );
  }
}

/** The JSON of a chart reaches the model too, as its title and labels. */
function hideWithin(strings: readonly string[], value: unknown): unknown {
  if (typeof value === 'string') {
    return hide(strings, value);
  }
  if (typeof value !== 'object' || !value || strings.length === 0) {
    return value;
  }
  return Array.isArray(value)
    ? value.map(item => hideWithin(strings, item))
    : Object.fromEntries(
        Object.entries(value).map(([key, item]) => [
          key,
          hideWithin(strings, item)
        ])
      );
}

function hide(strings: readonly string[], text: string): string {
  const spans = strings.flatMap(string => [...occurrences(string, text)]);
  return replaceSpans(text, spans, string => standInFor('private', string));
}
