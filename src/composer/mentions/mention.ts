import { Attachment } from '../../task/attachment';
import { Translation } from '../../base/translation';
import { Workspace } from '../../workspace/workspace';

/** One line of the `@` menu. */
export interface Mention {
  /** Identifies the item to its source. It must stay valid after a reload. */
  key: string;
  /** Picks the icon, as an attachment's kind does. */
  kind: string;
  /** What is shown, searched, and written into the message. */
  label: string;
  /** Shown beside the label, and searched. */
  detail?: string;
}

export interface MentionContext {
  workspace: Workspace;
  trans: Translation;
  /** Aborted when the answer is no longer wanted. It is the same for as long as a menu stays open. */
  signal: AbortSignal;
}

/** Things that the user can attach to a message by typing `@`. */
export interface MentionSource {
  /** Unique, and the same after a reload. */
  readonly id: string;
  /** Called on each keystroke. The menu filters by `query`, so the source does not have to. */
  suggest(query: string, context: MentionContext): Promise<Mention[]>;
  /** Called when a mention is chosen, and again when the message is sent. An error's message is shown. */
  read(key: string, context: MentionContext): Promise<Attachment[]>;
}
