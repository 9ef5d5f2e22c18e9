import { z } from 'zod';
import { parseJson } from '../base/json';
import { Translation } from '../base/translation';
import { fact, LOG_VERSION, Standing, TaskEntry } from './entry';

const envelope = z.object({
  type: z.string().regex(/^[a-z-]+$/),
  time: z.number(),
  version: z.number().optional()
});

const KINDS = new Set<string>(fact.options.map(kind => kind.shape.type.value));

/** A task whose own mode is lost goes on in one that changes nothing. */
const HARMLESS_MODE = 'ask';

/** A log's entries, with a `damaged` one for each line that cannot be read. Throws if it is from a newer version. */
export function parseLog(
  lines: readonly string[],
  trans: Translation
): TaskEntry[] {
  return lines.map((line, index): TaskEntry => {
    const value = parseJson(line.trim());
    const head = envelope.safeParse(value).data;
    if (head && (!KINDS.has(head.type) || (head.version ?? 0) > LOG_VERSION)) {
      throw new Error(
        trans.__(
          'A newer version of Sidecell wrote this task. Upgrade Sidecell to open it.'
        )
      );
    }
    const body = fact.safeParse(value).data;
    if (head && body && (index === 0) === (body.type === 'started')) {
      return { ...body, time: head.time, index };
    }
    const text = trans.__(
      "Line %1 of this task's log is damaged. %2",
      index + 1,
      lossIn(line, index, trans)
    );
    return { type: 'damaged', text, known: {}, time: 0, index };
  });
}

/** Gives the damaged entries what the task's last summary says, or else what the other entries do. */
export function withStanding(
  entries: readonly TaskEntry[],
  summary: Standing | undefined
): TaskEntry[] {
  const overview = entries.find(entry => entry.type === 'observed')?.text;
  const notebook = /^<notebook>\n(.*?): \d+ cell/m.exec(overview ?? '')?.[1];
  const start = { notebook: notebook ?? '', mode: HARMLESS_MODE };
  return entries.map(entry =>
    entry.type === 'damaged'
      ? { ...entry, known: summary ?? (entry.index === 0 ? start : {}) }
      : entry
  );
}

function lossIn(line: string, index: number, trans: Translation): string {
  const type = /^\{"type":"([a-z]+)/.exec(line)?.[1];
  if (index === 0) {
    return trans.__('It named the notebook and the mode, so check those.');
  }
  switch (type) {
    case 'user':
      return trans.__('A message of yours is lost.');
    case 'reply':
      return trans.__('A reply of the model is lost.');
    case 'tool':
    case 'run':
    case 'delegated':
      return trans.__('Part of a step is lost, and undo may not cover it.');
    default:
      return trans.__('What it recorded is lost, and undo may not cover it.');
  }
}
