import { describeOutputs } from '../../describe/output-text';
import { Cell } from '../../notebook/cell';
import { isCellChange } from '../../notebook/change';
import { EntryOf, TaskEntry } from '../../task/entry';

/** What the model has been shown. Its own replies, summaries and edits are no source. */
export function sourcesIn(entries: readonly TaskEntry[]): string[] {
  return entries.flatMap(entry => {
    switch (entry.type) {
      case 'user':
        return [entry, ...(entry.attachments ?? [])].map(it => it.text ?? '');
      case 'files-shown':
      case 'observed':
      case 'tool-ended':
      case 'code-ended':
        return readsBack(entry, entries) ? [] : [entry.text];
      default:
        return [];
    }
  });
}

/** The same for a notebook's cells, where prose that the model has written is none. */
export function sourcesInCells(
  cells: readonly Cell[],
  entries: readonly TaskEntry[]
): string[] {
  const written = new Set(
    entries
      .flatMap(entry => (entry.type === 'tool-started' ? entry.changes : []))
      .filter(isCellChange)
      .map(change => change.cellId)
  );
  return cells
    .filter(cell => cell.type === 'code' || !written.has(cell.id))
    .map(cell => `${cell.source}\n${describeOutputs(cell.outputs()).text}`);
}

export function startOf(
  end: EntryOf<'tool-ended'>,
  entries: readonly TaskEntry[]
): EntryOf<'tool-started'> | undefined {
  return entries.findLast(
    (it): it is EntryOf<'tool-started'> =>
      it.index < end.index &&
      it.type === 'tool-started' &&
      it.callId === end.callId
  );
}

/** The result of an edit only repeats the model's own words. */
export function readsBack(
  entry: TaskEntry,
  entries: readonly TaskEntry[]
): boolean {
  return (
    entry.type === 'tool-ended' &&
    entry.applied === true &&
    startOf(entry, entries)?.code === undefined
  );
}
