import { z } from 'zod';
import { firstLine } from '../base/plain-text';
import { TaskEntry } from './entry';
import { Usage, usage } from './message';
import { TaskState } from './state';

const RESULT_LENGTH = 300;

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
  /** The beginning of the answer with which its last turn ended. */
  result: z.string().optional(),
  /** The fingerprint of the endpoint that gave all of its replies. Empty if no single one is known to. */
  endpoint: z.string().optional(),
  /** Of this task alone, without its subtasks. */
  usage
});

export type TaskSummary = z.infer<typeof taskSummary>;

/** What a summary takes from all entries, also those that the user has gone back on: they were paid for. */
export type Totals = Pick<TaskSummary, 'updated' | 'usage' | 'endpoint'>;

export const NO_TOTALS: Totals = { updated: 0, usage: { input: 0, output: 0 } };

export function totalsAfter(totals: Totals, entry: TaskEntry): Totals {
  const spoken = entry.type === 'user' || entry.type === 'reply';
  return {
    endpoint:
      entry.type === 'reply'
        ? sole(totals.endpoint, entry.endpoint)
        : totals.endpoint,
    updated: spoken ? entry.time : totals.updated,
    usage:
      'usage' in entry ? totalUsage([totals.usage, entry.usage]) : totals.usage
  };
}

function sole(earlier: string | undefined, endpoint = ''): string {
  return (earlier ?? endpoint) === endpoint ? endpoint : '';
}

export function summarize(
  id: string,
  state: TaskState,
  totals: Totals
): TaskSummary {
  const { parent, notebook, title, mode, turnEnd } = state;
  const status = statusOf(state);
  const result =
    turnEnd?.status === 'done'
      ? firstLine(turnEnd.text.replace(/\s+/g, ' '), RESULT_LENGTH)
      : undefined;
  return { id, parent, notebook, title, mode, status, result, ...totals };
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
