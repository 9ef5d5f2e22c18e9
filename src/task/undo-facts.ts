import { z } from 'zod';
import { change } from '../notebook/change';
import { loss, observedEffects, outsideEffect } from '../notebook/kernel-undo';

/** Code that a step sent to one kernel. */
export const runStart = z.object({
  /** The id under which the kernel records it. */
  run: z.string(),
  /** Absent for the task's own. */
  notebook: z.string().optional(),
  /** The cells whose outputs it may replace. */
  cells: z.array(z.string()),
  /** The hash of the saved copy of those of them that had outputs or a count. */
  stored: z.string().optional(),
  /** The kernel's process. Absent if that took no snapshot. */
  process: z.string().optional(),
  /** Only in logs of version 1, which guessed them from the code's text. */
  effects: z.array(outsideEffect).optional()
});

export const runEnd = z.object({
  run: z.string(),
  /** The execution counts that it left, by which a later run of the user's is recognised. */
  counts: z.record(z.string(), z.number().nullable()),
  /** The variables that it changed, if that is known. */
  names: z.array(z.string()).optional(),
  observed: observedEffects.optional()
});

export const runRecord = runStart.extend(
  runEnd.partial().omit({ run: true }).shape
);
export type RunRecord = z.infer<typeof runRecord>;

/** A change, or the inverse of one that no tool could propose. */
const stepChange = z.discriminatedUnion('kind', [
  ...change.options,
  z.object({ kind: z.literal('remove-notebook'), path: z.string() }),
  z.object({
    kind: z.literal('remove-file'),
    path: z.string(),
    before: z.string()
  })
]);
export type StepChange = z.infer<typeof stepChange>;

/** Something that does not come back. `names` are variables, paths or titles of calls. */
const limit = z.object({
  reason: z.enum([
    ...loss.options,
    ...outsideEffect.options,
    'restarted',
    'unrecorded',
    'not-python',
    'unobserved',
    'outside',
    'unavailable',
    'unwritten',
    'damaged'
  ]),
  names: z.array(z.string()),
  /** Of a kernel's limit. Absent for the task's own. */
  notebook: z.string().optional()
});
export type Limit = z.infer<typeof limit>;

/** What an undo really did. */
const undoReport = z.object({
  /** How many were restored or removed. */
  cells: z.number(),
  files: z.array(z.string()),
  variables: z.array(z.string()),
  /** What stayed because the user had changed it. */
  kept: z.object({ cells: z.number(), names: z.array(z.string()) }),
  limits: z.array(limit)
});
export type UndoReport = z.infer<typeof undoReport>;

/** An undo is a step like a call, so undoing it is the redo. */
export const reverted = z.object({
  step: z.string(),
  /** The steps that it took back. For a redo, that is one undo. */
  of: z.array(z.string()),
  redo: z.boolean(),
  /** The titles of the calls that it concerns. */
  titles: z.array(z.string()),
  changes: z.array(stepChange),
  stored: z.string().optional(),
  runs: z.array(runRecord),
  report: undoReport
});
