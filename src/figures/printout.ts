import { fingerprint } from '../base/fingerprint';
import { terminalText } from '../base/plain-text';
import { figuresIn, NumberIndex } from '../describe/figures';
import { Output, textOf } from '../notebook/output';
import { Statement, withSign } from './prose';
import { DATE, stemsOf } from './words';

/** Of a longer output, this many characters are read at each end. */
const READ_AT_EACH_END = 10_000;
/** What Python prints for an object, such as `<Figure size 640x480 with 1 Axes>`. */
const OBJECT = /^\[?<[^]*>\]?$/;

/** A number in an output. */
export interface Printed {
  /** As it is printed. */
  text: string;
  values: readonly number[];
  line: string;
  /** The same for the number that a later run prints in its stead. It gives nothing of the output away. */
  place: string;
  /** The stems of its line, and that of the word just before it. */
  words: readonly string[];
  name: string | undefined;
  /** The stems of the name of its column, in a table. */
  heading: readonly string[];
}

/** A number that a figure may quote. */
export interface Match {
  printed: Printed;
  /** How well the words around the two agree. 0 if they share none. */
  fit: number;
  /** Whether it is the figure itself, with no rounding. */
  exact: boolean;
}

/** The numbers of one cell's outputs, or of one call's result. */
export class Printout {
  readonly numbers: readonly Printed[];
  private readonly index: NumberIndex<Printed>;

  constructor(readonly text: string) {
    const above: Above = { rows: new Map(), header: '' };
    this.numbers = text.split('\n').flatMap(line => numbersOf(line, above));
    this.index = new NumberIndex(
      this.numbers.flatMap(place =>
        place.values.map(value => ({ value, place }))
      )
    );
  }

  matches(statement: Statement): Match[] {
    return this.index.find(statement).map(printed => ({
      printed,
      fit: fitOf(statement, printed),
      exact: statement.readings.some(it => printed.values.includes(it.value))
    }));
  }
}

/** The text of the outputs that can hold results. Errors, warnings and widgets do not. */
export function resultText(outputs: readonly Output[]): string {
  const text = outputs.map(outputText).join('');
  return terminalText(
    text.length > 2 * READ_AT_EACH_END
      ? `${text.slice(0, READ_AT_EACH_END)}\n${text.slice(-READ_AT_EACH_END)}`
      : text
  ).trimEnd();
}

function outputText(output: Output): string {
  if (output.output_type === 'error') {
    return '';
  }
  if (output.output_type === 'stream') {
    return output.name === 'stderr' ? '' : output.text;
  }
  const { data } = output;
  if (Object.keys(data).some(type => type.includes('widget-view'))) {
    return '';
  }
  const plain = textOf(data['text/markdown'] ?? data['text/plain']) ?? '';
  const html = textOf(data['text/html']) ?? '';
  const table = html.includes('<table') ? html : '';
  return `${plain && !OBJECT.test(plain) ? plain : rowsOf(table)}\n`;
}

/** A table, such as a pandas Styler's, with a line for each row. */
function rowsOf(html: string): string {
  return html
    .replace(/<(style|script)[^]*?<\/\1>/g, '')
    .replace(/\s+/g, ' ')
    .replaceAll('</tr>', '\n')
    .replace(/<[^<>]*>/g, '  ');
}

/** What the lines so far tell about the next. */
interface Above {
  /** How many had the same words, which tells apart the rows of a table without labels. */
  rows: Map<string, number>;
  /** The last one that has the names of several columns, or of an indented one. */
  header: string;
}

function numbersOf(line: string, above: Above): Printed[] {
  // Programs part numbers with a space more often than they group digits with one.
  const spaced = line
    .replace(DATE, date => ' '.repeat(date.length))
    .replace(/(?<=\d) (?=\d)/g, '\t');
  const figures = figuresIn(spaced);
  if (figures.length === 0) {
    above.header = / {2}\S/.test(line) ? line : above.header;
    return [];
  }
  const words = [...new Set(stemsOf(spaced))];
  const label = fingerprint(spaced.replace(/(?<=\d)e(?=[+-])|\P{L}/gu, ''));
  const row = above.rows.get(label) ?? 0;
  above.rows.set(label, row + 1);
  return figures.map((figure, column) => {
    const before = spaced.slice(figures[column - 1]?.offset, figure.offset);
    return {
      values: figure.readings.map(({ value }) => value),
      text: withSign(figure, spaced),
      line,
      place: `${label}.${row}.${column}`,
      words,
      heading: headingAt(figure.offset + figure.text.length, above.header),
      name: stemsOf(before.replace(/(float|int)\d+\($/, '')).at(-1)
    };
  });
}

/** pandas and R align a column's name with the right edge of its numbers. */
function headingAt(end: number, header: string): string[] {
  const aligned = /^\S ?$/.test(header.slice(end - 1, end + 1));
  return aligned ? stemsOf(header.slice(0, end).split('  ').at(-1) ?? '') : [];
}

function fitOf(
  statement: Statement,
  { words, name, heading }: Printed
): number {
  const shares = words.some(word => statement.words.has(word));
  const named = words.some(word => statement.neighbours.includes(word));
  const adjacent = name !== undefined && statement.neighbours.includes(name);
  const headed = heading.some(word => statement.words.has(word));
  return Number(headed) + Number(shares) + Number(named) + Number(adjacent);
}
