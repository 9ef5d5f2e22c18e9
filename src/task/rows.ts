import { CallView, EntryOf, TaskEntry } from './entry';
import { ToolCall } from './message';

/** A call with all that the log says of it so far. */
export interface CallRow {
  type: 'call';
  call: ToolCall;
  /** Absent until the call has been prepared, and for one that never was. */
  view?: CallView;
  startedAt?: number;
  /** The id of the subtask that it started. */
  child?: string;
  end?: EntryOf<'tool-ended'>;
  /** What became of code that was still running at the call's end. */
  lateEnd?: EntryOf<'code-ended'>;
}

type ShownEntry = EntryOf<
  | 'user'
  | 'reply'
  | 'mode'
  | 'condensed'
  | 'notice'
  | 'damaged'
  | 'reverted'
  | 'turn-ended'
>;

/** One row of the chat. Entries keep their identity, so that views can skip what is unchanged. */
export type Row = CallRow | ShownEntry;

export class Rows {
  readonly all: Row[] = [];
  private readonly calls = new Map<string, CallRow>();

  constructor(entries: readonly TaskEntry[]) {
    entries.forEach(entry => this.add(entry));
  }

  add(entry: TaskEntry): void {
    const { all, calls } = this;
    if (isShown(entry, all.length === 0)) {
      all.push(entry);
    }
    if (entry.type === 'reply') {
      for (const call of entry.calls) {
        this.addCall(call);
      }
    } else if (entry.type === 'code-ended') {
      this.endCode(entry);
    } else if ('callId' in entry) {
      // The reply that made the call may be lost to damage, but its step can still be undone.
      const row =
        calls.get(entry.callId) ??
        this.addCall({ id: entry.callId, name: '', arguments: '{}' });
      Object.assign(row, progressOfCall(entry));
    }
  }

  private addCall(call: ToolCall): CallRow {
    const row: CallRow = { type: 'call', call };
    this.calls.set(call.id, row);
    this.all.push(row);
    return row;
  }

  /** A later reply may have used the call's id again. */
  private endCode(lateEnd: EntryOf<'code-ended'>): void {
    const status = lateEnd.wakes ? 'unfinished' : 'running';
    const row = this.all
      .filter(it => it.type === 'call')
      .filter(it => !it.lateEnd && it.call.id === lateEnd.callId)
      .findLast(({ end }) => end?.status === status);
    Object.assign(row ?? {}, { lateEnd });
  }
}

/** Whether a row is a stopped call whose code goes on. */
export function isStillRunning(row: Row): row is CallRow {
  return row.type === 'call' && row.end?.status === 'running' && !row.lateEnd;
}

function isShown(entry: TaskEntry, first: boolean): entry is ShownEntry {
  switch (entry.type) {
    case 'reply':
      return Boolean(entry.text.trim() || entry.reasoning);
    case 'mode':
      return !first && !entry.returnTo && !entry.returned;
    case 'turn-ended':
      return entry.status !== 'done';
    default:
      return ['user', 'condensed', 'notice', 'damaged', 'reverted'].includes(
        entry.type
      );
  }
}

function progressOfCall(
  entry: EntryOf<'asked' | 'tool-started' | 'delegated' | 'tool-ended'>
): Partial<CallRow> {
  switch (entry.type) {
    case 'asked':
      return { view: entry };
    case 'tool-started':
      return { view: entry, startedAt: entry.time };
    case 'delegated':
      return { child: entry.child };
    case 'tool-ended':
      return { end: entry };
  }
}
