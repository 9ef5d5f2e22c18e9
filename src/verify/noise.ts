const MASK = '\0';
const NUMBER = String.raw`(?<![\d.])\d+(?:\.\d+)?(?:e[-+]\d+)?`;
const UNIT = String.raw`(?:[nµμum]?s|secs?|(?:milli|micro)?seconds?|mins?|minutes?|h)\b`;
const DURATION = String.raw`(?:(?:${NUMBER} ?${UNIT} ?){1,3}|\b\d{1,2}(?::\d\d){1,2}(?:\.\d+)?)`;
/** Only after such words is a duration the code's own. Elsewhere it may be a finding. */
const TIMED = String.raw`\b(?:took|elapsed(?: time)?|time (?:taken|elapsed)|(?:run|execution|training|fit|total|wall|cpu)[ _]?time)`;

/** What changes from run to run, whatever the code computes. */
const NOISE = [
  // Addresses
  /(?<=\bat |: |@)0x[\da-f]{6,16}(?=[>,;)\s]|$)(?<!: 0x[\da-f]{6,8})|\b0x[57][\da-f]{11}\b/gi,
  // Names that the kernel gives to cells, and temporary files
  /ipykernel_\d+[\\/]\d+\.py|<ipython-input-[\w-]+>|\bIn ?\[\d+\]/g,
  /(?<=\/tmp\/|\/var\/folders\/[\w+-]{2}\/[\w+-]{1,40}\/T\/|\\Temp\\{1,2})[^\s\\/'"]+/g,
  // %time, %timeit, Julia's @time, Keras
  /^(?:CPU times|Wall time): .*|^.{1,40} per loop\b.*|^ *[\d.]+ seconds \(.*allocation.*/g,
  new RegExp(`${DURATION}(?:- )?(?:${DURATION})?/(?:step|epoch|it)\\b`, 'g'),
  new RegExp(`(?<=${TIMED}[ :=]{1,9})(?:${DURATION}|${NUMBER})`, 'gi'),
  new RegExp(`(?<=^time[ :=]{1,9})(?:${DURATION}|\\d+\\.\\d+)`, 'gi'),
  /(?<=\bin |^)\d+(?:\.\d+)?(?:e-\d+)? ?(?:[nµμm]?s|secs?|seconds?)\b(?=[.)]?$)/g,
  // The clock in a log line, and in statsmodels' summaries
  /^\[?[\d-]{10}[ T][\d:.,]{8,}(?=.{0,60}\b(?:DEBUG|INFO|WARNING|ERROR|CRITICAL)\b)/g,
  /\bDate: +\w{3}, \d\d \w{3} \d{4}|\bTime: +\d\d:\d\d:\d\d/g
];

/** Lines that may come in one run and not in another: progress bars, and a remark of %timeit. */
const TRANSIENT =
  /\d%\|[^|]*\||\dit \[[\d:]+, |^The slowest run took |^[\s\d%|[\]]*[█━]{5}[█━\s\d%|[\]]*$/;

/** Python prints a set of strings in another order in each process. */
const STRING_SET = /\{('[^']{0,200}'(?:, '[^']{0,200}')+)\}/g;
const FLOAT = /(?<![\w.])-?\d+(?:\.\d*(?:e[-+]\d+)?|e[-+]\d+)(?!\.?\d)/g;
const FEW_DECIMALS = /\.\d{0,2}$/;
const RELATIVE = 1e-9;
/** What rounding leaves of a zero. Smaller numbers, such as p-values, are meant. */
const RESIDUE = { least: 1e-18, most: 1e-13 };

/** A line of output, taken apart for comparing. */
export interface Line {
  text: string;
  /** The text without its noise and its floats. */
  shape: string;
  floats: string[];
}

export function isTransient(text: string): boolean {
  return TRANSIENT.test(text);
}

export function lineOf(text: string): Line {
  const floats: string[] = [];
  const shape = NOISE.reduce((rest, noise) => rest.replace(noise, MASK), text)
    .replace(
      STRING_SET,
      (_, items: string) => `{${items.split(', ').sort().join(', ')}}`
    )
    .replace(FLOAT, float => {
      floats.push(float);
      return MASK;
    });
  // Padding follows the width of what was taken out.
  const unpadded = shape.includes(MASK)
    ? shape.replace(/\s+/g, ' ').replace(/ \B|\B /g, '')
    : shape;
  return { text, shape: unpadded, floats };
}

export function sameLine(a: Line, b: Line): boolean {
  return (
    a.shape === b.shape &&
    a.floats.length === b.floats.length &&
    a.floats.every((float, index) => sameFloat(float, b.floats[index] ?? ''))
  );
}

function sameFloat(first: string, second: string): boolean {
  const [a, b] = [Number(first), Number(second)];
  // A cent counts, however large the sum.
  const exact = FEW_DECIMALS.test(first) && FEW_DECIMALS.test(second);
  const allowed = exact ? 0 : RELATIVE * Math.min(Math.abs(a), Math.abs(b));
  return a === b || Math.abs(a - b) <= allowed || (isZero(a) && isZero(b));
}

function isZero(value: number): boolean {
  const size = Math.abs(value);
  return size === 0 || (size > RESIDUE.least && size < RESIDUE.most);
}
