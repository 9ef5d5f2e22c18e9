import { z } from 'zod';
import {
  turnMode,
  unsentAttachment,
  UserMessage,
  withLabels
} from '../task/attachment';
import { Observable } from '../base/observable';
import { Stash } from '../base/stash';

const stashed = z.array(
  z.object({
    text: z.string(),
    attachments: z.array(unsentAttachment).optional(),
    mode: turnMode.optional()
  })
);

/** Messages that wait for the next step, also across a reload. A task shares them with its subtasks. */
export class Inbox extends Observable {
  waiting: readonly UserMessage[];

  constructor(private readonly stash?: Stash) {
    super();
    this.waiting = stash?.read('queue', stashed) ?? [];
  }

  /** Each as the queue shows it. */
  get messages(): string[] {
    return this.waiting.map(withLabels);
  }

  add(message: UserMessage): void {
    this.replace([...this.waiting, message]);
  }

  remove(index: number): void {
    this.replace(this.waiting.toSpliced(index, 1));
  }

  private replace(waiting: readonly UserMessage[]): void {
    this.waiting = waiting;
    if (this.stash?.write('queue', waiting) === false) {
      this.stash.write('queue', waiting.map(withoutImages));
    }
    this.notify();
  }
}

/** For a browser that has no room for them. */
function withoutImages({ attachments, ...message }: UserMessage): UserMessage {
  return { ...message, attachments: attachments?.filter(it => !it.image) };
}
