import { z } from 'zod';
import { TaskEntry } from './entry';
import { Usage, usage } from './message';
import { TaskState } from './state';

/** A task in a list. The store keeps it beside the log, so that listing reads no log. */
export const taskSummary = z.object({
  id: z.string(),
  parent: z.string().optional(),
  notebook: z.string(),
  title: z.string(),
  mode: z.string(),
  status: z.enum([
    'active',
    'delegated',
    'done',
    'stopped',
    'error',
    'completed',
    'abandoned'
  ]),
  /** When the user or the model last spoke, in ms since 1970. */
  updated: z.number(),
  /** Of this task alone, without its subtasks. */
  usage
});

export type TaskSummary = z.infer<typeof taskSummary>;

/** `all` includes what the user has gone back on, since that was paid for too. */
export function summarize(
  id: string,
  all: readonly TaskEntry[],
  state: TaskState
): TaskSummary {
  const { parent, notebook, title, mode } = state;
  const spoken = all.findLast(
    ({ type }) => type === 'user' || type === 'reply'
  );
  return {
    id,
    parent,
    notebook,
    title,
    mode,
    status: statusOf(state),
    updated: spoken?.time ?? 0,
    usage: totalUsage(
      all.map(entry => ('usage' in entry ? entry.usage : undefined))
    )
  };
}

function statusOf(state: TaskState): TaskSummary['status'] {
  if (state.closed) {
    return state.closed;
  }
  if (state.parent && state.completion !== undefined) {
    return 'completed';
  }
  return state.openCalls[0]?.child
    ? 'delegated'
    : (state.turnEnd?.status ?? 'active');
}

/** The cost is absent unless some part has one. */
export function totalUsage(parts: readonly (Usage | undefined)[]): Usage {
  const total: Usage = { input: 0, output: 0 };
  for (const part of parts) {
    for (const key of ['input', 'output', 'cached', 'cost'] as const) {
      if (part?.[key] !== undefined) {
        total[key] = (total[key] ?? 0) + part[key];
      }
    }
  }
  const unpriced = parts.some(
    part =>
      part && (part.partlyPriced ?? (part.input > 0 && part.cost === undefined))
  );
  return unpriced && total.cost !== undefined
    ? { ...total, partlyPriced: true }
    : total;
}
