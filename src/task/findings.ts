import { z } from 'zod';

const diffLine = z.union([
  z.object({ kind: z.enum(['same', 'added', 'removed']), text: z.string() }),
  z.object({ kind: z.literal('gap') })
]);

/** A cell whose outputs differ, or that warned. It holds only what the model may see. */
const finding = z.object({
  id: z.string(),
  /** The line by which the user knows it. */
  start: z.string(),
  differs: z.boolean(),
  lines: z.array(diffLine),
  /** How many of its images differ. */
  images: z.number(),
  warnings: z.array(z.string())
});
export type Finding = z.infer<typeof finding>;

/** What the card of a run of several cells shows. */
export const findings = z.object({
  /** Absent for the task's own. */
  notebook: z.string().optional(),
  cells: z.array(finding),
  /** How many cells were left out. */
  more: z.number()
});
export type Findings = z.infer<typeof findings>;
