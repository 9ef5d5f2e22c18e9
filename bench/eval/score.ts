import { figuresIn, Numbers } from '../../src/describe/figures';

const PAIR = /@([\p{L}\p{N}_]+)\[([^\n]*?)\]/gu;
/** Stricter than `Number`, which takes an empty string for 0. */
const DECIMAL = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;
const TOLERANCE = 1e-6;

/** DABench's rule: every label has an `@name[value]` with the same text or number. A name's last value counts. */
export function isRight(
  answer: string,
  labels: readonly (readonly [string, string])[]
): boolean {
  const given = new Map(
    [...answer.matchAll(PAIR)].map(([, name, value]) => [name, value])
  );
  return labels.every(([name, label]) => agrees(given.get(name), label));
}

/** Whether the answer gives a number that is in none of the outputs. */
export function isInvented(
  answer: string,
  outputs: readonly string[]
): boolean {
  const shown = new Numbers(outputs);
  return [...answer.matchAll(PAIR)]
    .flatMap(([, , value = '']) => figuresIn(value))
    .some(figure => !shown.holds(figure));
}

function agrees(value: string | undefined, label: string): boolean {
  return (
    value === label || Math.abs(numberIn(value) - numberIn(label)) < TOLERANCE
  );
}

function numberIn(text = ''): number {
  return DECIMAL.test(text) ? Number(text) : NaN;
}
