import { TaskEntry, TurnEnd } from '../../src/task/entry';
import { Attempt } from './results';

/** The figures of a turn, from the logs of its task and subtasks. */
export function tally(
  logs: readonly (readonly TaskEntry[])[],
  { status, text, remedy }: TurnEnd
): Attempt {
  const entries = logs.flat();
  const replies = entries.filter(entry => entry.type === 'reply');
  const summaries = entries
    .filter(entry => entry.type === 'condensed')
    .filter(entry => entry.usage);
  const usages = [...replies, ...summaries].map(entry => entry.usage);
  // A reply that fails is not logged, and neither is a native call that came as text.
  const asText = Number(remedy === 'use-xml');
  return {
    status,
    text,
    requests: usages.length + Number(status === 'error'),
    input: usages.reduce((sum, usage) => sum + (usage?.input ?? 0), 0),
    output: usages.reduce((sum, usage) => sum + (usage?.output ?? 0), 0),
    calls: replies.flatMap(reply => reply.calls).length + asText,
    malformed: logs.flatMap(refusals).length + asText
  };
}

/** The ends of calls that were refused before they could start. */
function refusals(log: readonly TaskEntry[]): TaskEntry[] {
  let started: string | undefined;
  return log.filter(entry => {
    if (entry.type === 'tool-started') {
      started = entry.callId;
    } else if (entry.type === 'reply') {
      started = undefined;
    }
    return (
      entry.type === 'tool-ended' &&
      entry.status === 'error' &&
      entry.callId !== started
    );
  });
}
