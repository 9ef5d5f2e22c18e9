const MASK = '\0';

/** Names that a process makes up, which say nothing about what the code computes. */
const NOISE = [
  // Addresses
  /(?<=\bat |: |@)0x[\da-f]{6,16}(?=[>,;)\s]|$)(?<!: 0x[\da-f]{6,8})|\b0x[57][\da-f]{11}\b/gi,
  // The kernel's names for cells
  /ipykernel_\d+[\\/]\d+\.py|<ipython-input-[\w-]+>|\bIn ?\[\d+\]/g,
  // When statsmodels made a summary
  /^\|? ?(?:Date|Time):[ |]+(?:\w{3}, \d\d \w{3} \d{4}|\d\d:\d\d:\d\d)(?=[ |]+[A-Z])/g
];

/** Lines that may come in one run and not in another: progress bars, and remarks of IPython's magics. */
const TRANSIENT =
  /\d%\|[^|]*\||\dit \[[\d:]+, |^[\s\d%|[\]]*[█━]{5}[█━\s\d%|[\]]*$|^The slowest run took |^The \S+ extension is already loaded\.|^ {2}%reload_ext /;

/** Python prints a set of strings in another order in each process. */
const STRING_SET = /\{('[^']{0,200}'(?:, '[^']{0,200}')+)\}/g;
const FLOAT = /(?<![\w.])-?\d+(?:\.\d*(?:e[-+]\d+)?|e[-+]\d+)(?!\.?\d)/g;
/** Integers must match, and so must cents, however large the sum. */
const EXACT = /^-?\d+(?:\.\d{0,2})?$/;
const RELATIVE = 1e-9;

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

export function withoutNoise(text: string): string {
  return NOISE.reduce((rest, noise) => rest.replace(noise, MASK), text).replace(
    STRING_SET,
    (_, items: string) => `{${items.split(', ').sort().join(', ')}}`
  );
}

export function lineOf(text: string): Line {
  const floats: string[] = [];
  const shape = withoutNoise(text).replace(FLOAT, float => {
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

/** False for text that is not a number. */
export function sameFloat(first: string, second: string): boolean {
  const [a, b] = [Number(first), Number(second)];
  const exact = EXACT.test(first) && EXACT.test(second);
  const allowed = exact ? 0 : RELATIVE * Math.min(Math.abs(a), Math.abs(b));
  return `${first}${second}`.search(/[.e]/) >= 0 && Math.abs(a - b) <= allowed;
}
