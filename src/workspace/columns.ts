import { z } from 'zod';
import { within } from '../base/abort';
import { Kernel } from '../notebook/kernel';
import { isTable, listVariables } from '../notebook/variables';
import { Notebook } from './workspace';

const MOST_TABLES = 50;

const tables = z.record(
  z.string(),
  z.array(z.object({ name: z.string(), type: z.string() }))
);

/** What a kernel holds, by variable. */
export interface Names {
  summaries: Record<string, string>;
  columns: z.infer<typeof tables>;
}

interface Remembered {
  names: Names;
  /** The ids of the cells that were private when the names were read. */
  hidden: string;
  activity?: number;
  reading?: Promise<void>;
}

const NONE: Names = { summaries: {}, columns: {} };
const remembered = new WeakMap<Kernel, Remembered>();

/**
 * A kernel's variables and columns. An idle kernel is asked and given `patience` ms to
 * answer. Otherwise the last known answer is returned.
 */
export async function namesIn(
  notebook: Notebook,
  patience: number
): Promise<Names> {
  const { kernel } = notebook;
  const { activity, status } = kernel;
  if (status !== 'idle' && status !== 'busy') {
    remembered.delete(kernel);
    return NONE;
  }
  const hidden = notebook
    .cells()
    .flatMap(cell => (cell.private || cell.derived ? cell.id : []))
    .join();
  const known = remembered.get(kernel);
  const last: Remembered =
    known?.hidden === hidden ? known : { names: NONE, hidden };
  remembered.set(kernel, last);
  if (status === 'idle' && last.activity !== activity) {
    last.reading ??= readNames(kernel)
      .then(names => void Object.assign(last, { names, activity }))
      .catch(() => undefined)
      .finally(() => (last.reading = undefined));
    await within(last.reading, patience);
  }
  return last.names;
}

async function readNames(kernel: Kernel): Promise<Names> {
  // Never aborted, since giving up on a helper may interrupt the kernel.
  const { signal } = new AbortController();
  const { summaries } = await listVariables(kernel, signal);
  const names = Object.keys(summaries)
    .filter(name => isTable(summaries[name] ?? ''))
    .slice(-MOST_TABLES);
  const columns =
    names.length > 0
      ? await kernel.call('columns.names', { tables: names }, signal)
      : {};
  return { summaries, columns: tables.parse(columns) };
}

export async function describeColumn(
  kernel: Kernel,
  name: string,
  column: string,
  signal: AbortSignal
): Promise<string> {
  return z
    .string()
    .parse(await kernel.call('columns.describe', { name, column }, signal));
}
