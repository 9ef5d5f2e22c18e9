/** One line of the table. */
export interface Row {
  measure: string;
  /** Absent for a figure that is only for comparison. */
  target?: { text: string; met: boolean };
  sidecell: string;
  peer?: string;
}

export function count(value: number): string {
  return Math.round(value).toLocaleString('en');
}

export const tokens = (value: number): string => `${count(value)} tokens`;
export const ms = (value: number): string => `${count(value)} ms`;
export const times = (value: number): string => `${value.toFixed(2)} ×`;

/** The parts of a row whose figure has an upper limit. */
export function atMost(
  limit: number,
  value: number,
  unit: (value: number) => string
): Pick<Row, 'target' | 'sidecell'> {
  return {
    target: { text: `≤ ${unit(limit)}`, met: value <= limit },
    sidecell: unit(value)
  };
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** The results of several runs, one after the other. */
export async function repeat<T>(
  runs: number,
  run: (index: number) => Promise<T>
): Promise<T[]> {
  const results: T[] = [];
  while (results.length < runs) {
    results.push(await run(results.length));
  }
  return results;
}

/** How many milliseconds some work takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
