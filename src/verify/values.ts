import { z } from 'zod';
import { CodeCell } from './report';
import { CallHelper } from './subject';

/** Of the sum of a column's magnitudes. A cent in a hundred billion still counts. */
const TOLERANCE = 1e-13;

/** A column, or a whole array or number. */
const part = z.object({
  name: z.string(),
  hash: z.string().optional(),
  sum: z.number().nullish(),
  scale: z.number().nullish(),
  unordered: z.string().nullish()
});

const digest = z.object({
  label: z.string(),
  /** Null for a value that is too large, or cannot be hashed. */
  parts: z.array(part).nullable(),
  isTable: z.boolean().optional()
});

const summary = z.object({
  /** By variable, and under `Out[index]` for what a cell displayed. */
  values: z.record(z.string(), digest),
  /** For each cell, whether this kernel has run it. */
  ran: z.array(z.boolean()),
  generators: z.string()
});

type Part = z.infer<typeof part>;
export type Digest = z.infer<typeof digest>;
export type Summary = z.infer<typeof summary>;

export async function summarize(
  call: CallHelper,
  cells: readonly Pick<CodeCell, 'source' | 'executionCount'>[]
): Promise<Summary | undefined> {
  const answer = await call('verify.values.summarize', {
    cells: cells.map(it => [it.source, it.executionCount ?? null])
  });
  return summary.safeParse(answer).data;
}

/** The names of the parts that differ, or that only one of the two has. */
export function changedParts(a: Digest, b: Digest): string[] {
  const [old, next] = [a.parts ?? [], b.parts ?? []];
  const missing = (from: Part[], others: Part[]): Part[] =>
    from.filter(it => !others.some(other => samePart(it, other)));
  const changed = [...missing(old, next), ...missing(next, old)];
  const reshaped = a.isTable && a.label !== b.label && changed.length === 0;
  return reshaped ? [''] : [...new Set(changed.map(it => it.name))];
}

function samePart(a: Part, b: Part): boolean {
  const distance = Math.abs((a.sum ?? 0) - (b.sum ?? 0));
  return (
    a.name === b.name &&
    a.hash === b.hash &&
    distance <= TOLERANCE * (a.scale ?? 0)
  );
}

/** Whether a part has the same items in both, in whichever order. */
export function hasSameItems(a: Digest, b: Digest, name: string): boolean {
  const [old, next] = [a, b].map(
    ({ parts }) => parts?.find(it => it.name === name)?.unordered
  );
  return Boolean(old) && old === next;
}
