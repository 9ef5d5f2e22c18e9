import { UserMessage } from '../task/attachment';
import { Observable } from '../workspace/observable';

/** Messages that wait for the next step. A task shares them with its subtasks. */
export class Inbox extends Observable {
  waiting: readonly UserMessage[] = [];

  /** The text of each. */
  get messages(): string[] {
    return this.waiting.map(({ text }) => text);
  }

  add(message: string | UserMessage): void {
    const added = typeof message === 'string' ? { text: message } : message;
    this.replace([...this.waiting, added]);
  }

  remove(index: number): void {
    this.replace(this.waiting.toSpliced(index, 1));
  }

  private replace(waiting: readonly UserMessage[]): void {
    this.waiting = waiting;
    this.notify();
  }
}
