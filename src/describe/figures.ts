/** A number as a text states it. */
export interface Figure {
  /** As written, with any sign of percent or scale. */
  text: string;
  offset: number;
  /** What it may mean: "1,234" is two numbers, and "5%" is 5 or 0.05. */
  readings: Reading[];
}

interface Reading {
  value: number;
  /** The worth of the last digit that is given. */
  unit: number;
}

const DIGITS = String.raw`\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*|\.\d+`;
const POWER = String.raw`e([+-]?\d+)|\s*(?:[×x*]|\\times)\s*10\^\{?([+−-]?\d+)\}?`;
const SCALES: Record<string, number> = {
  '%': 0.01,
  percent: 0.01,
  k: 1e3,
  thousand: 1e3,
  m: 1e6,
  million: 1e6,
  b: 1e9,
  bn: 1e9,
  billion: 1e9,
  trillion: 1e12
};
/** Digits that are part of a name, such as Q3 or float64, or of an ordinal, are no figure. */
const FIGURE = new RegExp(
  String.raw`(?<![\p{Script=Latin}\d_.])(${DIGITS})(?:${POWER})?(?:\s?\\?(${Object.keys(SCALES).join('|')}))?(?![\p{Script=Latin}\d_]|[.,]\d)`,
  'giu'
);
/** Numbers in outputs run together in ways that those in prose do not, as in a CSV row. */
const PLAIN_NUMBER = /\d+(?:\.\d+)?(?:e[+-]?\d+)?/gi;

/** A half, with room for the error of floating point. */
const HALF = 0.500001;

/** Most numbers have one reading, which is quickly found. */
const UNAMBIGUOUS = /^\d+(\.(\d\d?|\d{4,}))?$/;

export function figuresIn(text: string): Figure[] {
  return [...text.matchAll(FIGURE)].flatMap(match => {
    const [written, digits = '', e, power, scale = ''] = match;
    const exponent = Number((e ?? power ?? '0').replace('−', '-'));
    const factors = [1, SCALES[scale.toLowerCase()] ?? 1];
    const readings = readingsOf(digits).flatMap(({ value, unit }) =>
      [...new Set(factors)]
        .map(factor => factor * 10 ** exponent)
        .map(factor => ({ value: value * factor, unit: unit * factor }))
    );
    return readings.length > 0
      ? [{ text: written, offset: match.index, readings }]
      : [];
  });
}

/** With a point or with a comma as the decimal mark. A version number, say, has no reading. */
function readingsOf(digits: string): Reading[] {
  if (UNAMBIGUOUS.test(digits)) {
    return [{ value: Number(digits), unit: unitOf(digits) }];
  }
  const swapped = digits.replace(/[.,]/g, mark => (mark === '.' ? ',' : '.'));
  return [...new Set([digits, swapped])].flatMap(form => {
    const grouped = form.replace(/[^\d.]/g, ',');
    if (!/^(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d+)?$/.test(grouped)) {
      return [];
    }
    const plain = grouped.replaceAll(',', '');
    return [{ value: Number(plain), unit: unitOf(plain) }];
  });
}

/** Zeros at the end of a whole number stand for rounding, down to two significant digits. */
function unitOf(plain: string): number {
  const [whole = '', fraction] = plain.split('.');
  if (fraction !== undefined) {
    return 10 ** -fraction.length;
  }
  const zeros = whole.length - whole.replace(/0+$/, '').length;
  return 10 ** Math.max(0, Math.min(zeros, whole.length - 2));
}

/** Whether a number gives the figure by rounding, and not only by being cut short. */
export function roundsTo(number: number, { readings }: Figure): boolean {
  return readings.some(it => Math.abs(number - it.value) <= HALF * it.unit);
}

/** Numbers, each with a note of where it stands, in which a figure can be looked up. */
export class NumberIndex<Place> {
  private readonly sorted: { value: number; place: Place }[];

  constructor(numbers: readonly { value: number; place: Place }[]) {
    this.sorted = numbers.toSorted((a, b) => a.value - b.value);
  }

  /** The numbers that, rounded or cut short, are this figure. Signs are ignored, as prose says "fell by". */
  find({ readings }: Figure): Place[] {
    const found: Place[] = [];
    for (const { value, unit } of readings) {
      const end = value + (unit < 1 ? 0.999999 : HALF) * unit;
      let at = this.firstFrom(value - HALF * unit);
      for (let it; (it = this.sorted[at]) && it.value < end; at++) {
        found.push(it.place);
      }
    }
    return found.length > 1 ? [...new Set(found)] : found;
  }

  private firstFrom(value: number): number {
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const isBelow = (this.sorted[middle]?.value ?? Infinity) < value;
      [low, high] = isBelow ? [middle + 1, high] : [low, middle];
    }
    return low;
  }
}

/** Every number that some texts can be read to hold. Its place is the index of its text. */
export class Numbers extends NumberIndex<number> {
  constructor(texts: readonly string[]) {
    super(
      texts.flatMap((text, place) => {
        const values = new Set([
          ...(text.match(PLAIN_NUMBER) ?? []).map(Number),
          ...figuresIn(text).flatMap(it =>
            it.readings.map(({ value }) => value)
          )
        ]);
        return Array.from(values, value => ({ value, place }));
      })
    );
  }

  holds(figure: Figure): boolean {
    return this.find(figure).length > 0;
  }
}
