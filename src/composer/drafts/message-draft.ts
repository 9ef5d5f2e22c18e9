import { z } from 'zod';
import {
  Attachment,
  unsentAttachment,
  UserMessage
} from '../../task/attachment';
import { newId } from '../../notebook/cell-ids';
import { messageOf } from '../../base/errors';
import { Observable } from '../../base/observable';
import { IMAGES_PER_RESULT } from '../../describe/output-text';
import { Translation } from '../../base/translation';
import { Workspace } from '../../workspace/workspace';
import { MentionSource } from '../mentions/mention';
import { EditorPlace, openFileAttachment } from '../mentions/open-file';
import { Stash } from '../../base/stash';

const MOST_CHIPS = 30;
/** The id of the one chip that follows the editor. */
const OPEN_FILE = 'open-file';

const origin = z.object({ source: z.string(), key: z.string() });
export type Origin = z.infer<typeof origin>;

const storedChip = z.object({
  id: z.string(),
  origin: origin.optional(),
  attachments: z.array(unsentAttachment)
});

/** One thing that the user has attached. With an `origin` it is read again when the message is sent. */
export interface Chip {
  id: string;
  origin?: Origin;
  /** The first attachment provides the chip's label. */
  attachments: Attachment[];
}

export interface DraftOptions {
  workspace: Workspace;
  sources: () => readonly MentionSource[];
  stash: Stash;
  trans: Translation;
}

/** The message that the user is writing for one notebook. */
export class MessageDraft extends Observable {
  text: string;
  chips: readonly Chip[];
  /** Why something could not be attached or sent. The next change clears it. */
  fault: string | undefined;
  private taking = false;
  private following = Promise.resolve();
  /** What was last attached of the open file. Once it is sent or removed, it does not come back. */
  private offered: string | undefined;

  constructor(private readonly options: DraftOptions) {
    super();
    this.text = this.stash.read('text', z.string()) ?? '';
    this.chips = this.stash.read('chips', z.array(storedChip)) ?? [];
  }

  get isEmpty(): boolean {
    return (
      this.text.trim() === '' && this.chips.every(({ id }) => id === OPEN_FILE)
    );
  }

  setText(text: string): void {
    this.text = text;
    this.stash.write('text', text);
    this.report(undefined);
  }

  /** Attaches something as it is now. */
  attach(attachment: Attachment): void {
    this.add({ id: newId(), attachments: [attachment] });
  }

  /**
   * Attaches a mention. The chip appears at once with this label, and is filled in once
   * it is read.
   */
  async mention(
    origin: Origin,
    { kind, label }: Pick<Attachment, 'kind' | 'label'>
  ): Promise<void> {
    const id = JSON.stringify([origin.source, origin.key]);
    const chip = { id, origin, attachments: [{ kind, label }] };
    if (!this.chips.some(other => other.id === id) && this.add(chip)) {
      try {
        const read = await this.reread(chip);
        this.setChips(this.chips.map(it => (it === chip ? read : it)));
      } catch (error) {
        this.remove(id);
        this.report(messageOf(error));
      }
    }
  }

  /** Attaches the user's place in the open file, in exchange for an earlier one. */
  followEditor(place: EditorPlace | undefined): void {
    this.following = this.following.then(async () => {
      const attachment =
        place &&
        (await openFileAttachment(place, this.options.workspace).catch(
          // The file is ignored, too large or holds private cells.
          () => undefined
        ));
      const others = this.chips.filter(({ id }) => id !== OPEN_FILE);
      if (attachment && attachment.text !== this.offered) {
        this.setChips([
          { id: OPEN_FILE, attachments: [attachment] },
          ...others
        ]);
      } else if (!attachment && others.length < this.chips.length) {
        this.setChips(others);
      }
      this.offered = attachment?.text;
    });
  }

  remove(id: string): void {
    this.setChips(this.chips.filter(chip => chip.id !== id));
    this.report(undefined);
  }

  report(fault: string | undefined): void {
    this.fault = fault;
    this.notify();
  }

  /** Reads the mentions again and returns the message. If one cannot be read, the draft is kept. */
  async take(): Promise<UserMessage | undefined> {
    const { text } = this;
    if (this.taking || this.isEmpty) {
      return undefined;
    }
    this.taking = true;
    try {
      await this.following;
      const { chips } = this;
      const fresh = await Promise.all(chips.map(chip => this.reread(chip)));
      const attachments = fresh.flatMap(chip => chip.attachments);
      // Keep whatever the user has typed in the meantime.
      this.setText(this.text.replace(text, ''));
      this.setChips(
        this.chips.filter(it => !chips.some(({ id }) => id === it.id))
      );
      return { text: text.trim(), attachments };
    } catch (error) {
      this.report(messageOf(error));
      return undefined;
    } finally {
      this.taking = false;
    }
  }

  /** Computed each time, because the notebook may have been renamed. */
  private get stash(): Stash {
    return this.options.stash.below(this.options.workspace.path);
  }

  private add(chip: Chip): boolean {
    const { trans } = this.options;
    const chips = [...this.chips, chip];
    const images = chips.filter(it => it.attachments[0]?.image);
    if (chips.length > MOST_CHIPS) {
      this.report(
        trans.__('A message takes up to %1 attachments.', MOST_CHIPS)
      );
    } else if (
      chip.attachments[0]?.image &&
      images.length > IMAGES_PER_RESULT
    ) {
      this.report(
        trans.__('A message takes up to %1 images.', IMAGES_PER_RESULT)
      );
    } else {
      this.fault = undefined;
      this.setChips(chips);
    }
    return this.chips === chips;
  }

  private setChips(chips: readonly Chip[]): void {
    this.chips = chips;
    if (!this.stash.write('chips', chips)) {
      const small = chips.filter(
        it => !it.attachments.some(({ image }) => image)
      );
      this.stash.write('chips', small);
    }
    this.notify();
  }

  private async reread(chip: Chip): Promise<Chip> {
    const { sources, trans, workspace } = this.options;
    const source = sources().find(({ id }) => id === chip.origin?.source);
    if (!source || !chip.origin) {
      return chip;
    }
    try {
      const { signal } = new AbortController();
      const context = { workspace, trans, signal };
      return {
        ...chip,
        attachments: await source.read(chip.origin.key, context)
      };
    } catch (error) {
      const label = chip.attachments[0]?.label;
      throw new Error(
        trans.__('%1 cannot be attached. %2', label, messageOf(error))
      );
    }
  }
}
