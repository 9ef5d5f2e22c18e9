import { firstLine } from '../base/plain-text';
import { spelledOut, StoredImage } from './attachment';
import { EntryOf, TaskEntry } from './entry';
import { Message, ToolCall } from './message';
import { todoText } from './todos';
import { undoNotice } from './undo-notice';

/** Results up to this many characters cost little, and say what was done. */
const KEPT_WHEN_PRUNED = 300;

/** A message whose images are still in the store. */
export type StoredMessage =
  | Extract<Message, { role: 'assistant' }>
  | (Omit<Extract<Message, { role: 'user' }>, 'images'> & WithImages)
  | (Omit<Extract<Message, { role: 'tool' }>, 'images'> & WithImages);

interface WithImages {
  images: StoredImage[];
}

/** What other tasks found stays behind when this one moves to another endpoint, or to an outside agent. */
export function entriesFor(
  endpoint: string | undefined,
  entries: readonly TaskEntry[]
): TaskEntry[] {
  return entries.filter(
    it => it.type !== 'briefed' || !it.endpoint || it.endpoint === endpoint
  );
}

/** The conversation as the model reads it. New entries only ever extend it, until it is condensed. */
export function historyOf(entries: readonly TaskEntry[]): StoredMessage[] {
  const condensings = entries.filter(entry => entry.type === 'condensed');
  const recapped = condensings.findLast(({ recap }) => recap !== undefined);
  const prunedUpTo = condensings.at(-1)?.upTo ?? 0;
  const history = new History();
  if (recapped?.recap) {
    history.say(recapped.recap);
  }
  for (const entry of entries) {
    // A fresh overview follows a recap, and makes older ones void.
    const from = entry.type === 'observed' ? recapped?.index : recapped?.upTo;
    if (entry.index >= (from ?? 0)) {
      history.add(entry, entry.index < prunedUpTo);
    }
  }
  return history.finish();
}

class History {
  private readonly messages: StoredMessage[] = [];
  private unanswered: ToolCall[] = [];
  private updates: string[] = [];

  add(entry: TaskEntry, pruned: boolean): void {
    if (entry.type === 'user' && entry.agent) {
      this.say('[Another agent of the user made the calls that follow.]');
    } else if (entry.type === 'user' || entry.type === 'reminder') {
      const { text, images } = spelledOut(entry, pruned);
      this.say(text, images);
    } else if (entry.type === 'observed') {
      this.updates.push(entry.text);
      this.deliverUpdates();
    } else if (entry.type === 'cued') {
      this.cue(entry.text);
    } else if (entry.type === 'reply') {
      this.reply(entry);
    } else if (entry.type === 'tool-ended') {
      this.answer(pruned ? prune(entry) : entry);
    } else if (entry.type === 'code-ended' && entry.wakes) {
      const { text, images } = pruned ? prune(entry) : entry;
      this.say(lateResult(text), images);
    } else if (entry.type === 'turn-ended' && entry.partial?.trim()) {
      this.cutOff(entry.partial);
    } else if (
      ['todos', 'damaged', 'briefed', 'files-shown'].includes(entry.type) ||
      this.messages.length > 0
    ) {
      this.updates.push(updateIn(entry));
    }
  }

  say(text: string, images: StoredImage[] = []): void {
    this.closeCalls();
    this.messages.push({ role: 'user', text, images });
  }

  finish(): StoredMessage[] {
    this.deliverUpdates();
    return this.messages;
  }

  private cue(text: string): void {
    this.deliverUpdates();
    const last = this.messages.at(-1);
    if (last?.role === 'user') {
      last.text = `${last.text}\n\n${text}`;
    } else {
      this.say(text);
    }
  }

  private reply({ text, calls, replay }: Reply): void {
    this.deliverUpdates();
    // An outside agent's words and its next call are logged apart, and providers want roles to alternate.
    const before =
      this.messages.at(-1)?.role === 'assistant' && this.messages.pop();
    const whole = before ? `${before.text}\n\n${text}`.trim() : text;
    this.messages.push({ role: 'assistant', text: whole, calls, replay });
    this.unanswered = calls;
  }

  /** The user has read this text, and may refer to it. The note also keeps a request from ending with the model. */
  private cutOff(text: string): void {
    this.reply({ text, calls: [] });
    this.updates.push(
      '[Your reply was cut off there. The user has seen it, and none of its calls were made.]'
    );
  }

  private answer({ callId, text, images = [] }: Result): void {
    const position = this.unanswered.findIndex(({ id }) => id === callId);
    const call = this.unanswered[position];
    if (call) {
      this.closeCalls(this.unanswered.slice(0, position));
      this.unanswered = this.unanswered.slice(1);
      this.messages.push({
        role: 'tool',
        callId,
        name: call.name,
        text,
        images
      });
    }
  }

  /** Only a preview or a damaged log has a call without a result, but providers reject one. */
  private closeCalls(calls = this.unanswered): void {
    for (const { id } of calls) {
      this.answer({
        callId: id,
        text: 'The result of this call is not known.'
      });
    }
  }

  /** Updates join the last message, since some providers allow no user message after a result. */
  private deliverUpdates(): void {
    this.closeCalls();
    const updates = this.updates.filter(Boolean).join('\n\n');
    this.updates = [];
    const last = this.messages.at(-1);
    if (!updates) {
      return;
    }
    if (!last || last.role === 'assistant') {
      this.say(updates);
    } else if (last.role === 'user') {
      last.text = `${updates}\n\n${last.text}`;
    } else {
      last.text = `${last.text}\n\n${updates}`;
    }
  }
}

type Reply = Pick<EntryOf<'reply'>, 'text' | 'calls' | 'replay'>;
type Result = Pick<EntryOf<'tool-ended'>, 'callId' | 'text' | 'images'>;

/** What a cell prints must not be able to end its output and pass for the user's words. */
function lateResult(text: string): string {
  const output = text.replace(/<\/(?=output)/gi, '<\\/');
  return `[From Sidecell: the code that you left running has ended. Go on with the task.]\n<output>\n${output}\n</output>`;
}

function prune({
  callId,
  text,
  images,
  said
}: Result & { said?: string }): Result {
  const keeps =
    said !== undefined || (text.length <= KEPT_WHEN_PRUNED && !images);
  return {
    callId,
    text: keeps
      ? text
      : `${firstLine(text, 120)}\n[The rest was dropped to save room.]`
  };
}

function updateIn(entry: TaskEntry): string {
  switch (entry.type) {
    case 'briefed':
    case 'files-shown':
      return entry.text;
    case 'moved':
      return `[The notebook has been renamed to ${entry.notebook}.]`;
    case 'mode':
      return `[The mode is now ${entry.mode}.]`;
    case 'damaged':
      return '[A part of the record of this conversation is lost here.]';
    case 'code-ended':
      return `[The call that the user stopped: ${entry.text}]`;
    case 'reverted':
      return undoNotice(entry);
    case 'todos':
      return `[The todo list is now:\n${todoText(entry.todos) || 'empty'}]`;
    default:
      return '';
  }
}
