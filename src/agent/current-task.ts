import { z } from 'zod';
import { fact } from '../task/entry';
import { TaskLog } from '../task/log';
import { Host } from './host';

/*
 * A browser tab remembers each notebook's current task. After a reload, the draft must not find
 * itself in another task, with that one's mode and approvals.
 */

const KEY = 'current-task';

/** `choices` are those of a task without a message, which the store does not have. */
const current = z.object({ id: z.string(), choices: z.array(fact).optional() });

export function rememberCurrent({ stash }: Host, log: TaskLog): void {
  const choices = log.begun
    ? undefined
    : log.entries.filter(({ type }) => type !== 'started' && type !== 'moved');
  stash?.below(log.state.notebook).write(KEY, [{ id: log.id, choices }]);
}

export function rememberedTask(
  { stash }: Host,
  notebook: string
): z.infer<typeof current> | undefined {
  return stash?.below(notebook).read(KEY, z.array(current))?.[0];
}
