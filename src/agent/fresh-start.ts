import { TaskEntry } from '../task/entry';

/** The entries that make up a try at some code. */
const TRY = ['reply', 'tool-started', 'tool-ended', 'cued', 'reminder'];

/**
 * The conversation without the tries that have failed in a row at its end, but with its last cue.
 * A small model that sees its code twice writes it a third time, whatever it is told.
 */
export function withoutFailedTries(entries: readonly TaskEntry[]): TaskEntry[] {
  const advance = entries.findLastIndex(
    entry =>
      entry.type === 'user' ||
      (entry.type === 'tool-ended' && entry.status === 'ok')
  );
  const first = entries.findIndex(
    ({ type }, at) => at > advance && type === 'reply'
  );
  const cue = entries.findLastIndex(
    ({ type }) => type === 'cued' || type === 'reminder'
  );
  return entries.filter(
    ({ type }, at) =>
      first < 0 || at < first || at === cue || !TRY.includes(type)
  );
}
