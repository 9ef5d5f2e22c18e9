import { z } from 'zod';
import { parseJson } from '../base/json';
import { Translation } from '../base/translation';
import { fact, LOG_VERSION, TaskEntry } from './entry';

const envelope = z.object({
  type: z.string(),
  time: z.number(),
  version: z.number().optional()
});

const KINDS = new Set<string>(fact.options.map(kind => kind.shape.type.value));

/** A log's entries. Throws, with a message for the user, if it is damaged or from a newer version. */
export function parseLog(
  lines: readonly string[],
  trans: Translation
): TaskEntry[] {
  return lines.map((line, index) => {
    const value = parseJson(line);
    const head = envelope.safeParse(value).data;
    if (head && (!KINDS.has(head.type) || (head.version ?? 0) > LOG_VERSION)) {
      throw new Error(
        trans.__(
          'A newer version of Sidecell wrote this task. Upgrade Sidecell to open it.'
        )
      );
    }
    const body = fact.safeParse(value).data;
    if (!head || !body || (index === 0) !== (body.type === 'started')) {
      throw new Error(
        trans.__("Line %1 of this task's log is damaged.", index + 1)
      );
    }
    return { ...body, time: head.time, index };
  });
}
