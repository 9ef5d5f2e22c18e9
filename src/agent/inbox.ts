import { UserMessage, withLabels } from '../task/attachment';
import { Observable } from '../base/observable';

/** Messages that wait for the next step. A task shares them with its subtasks. */
export class Inbox extends Observable {
  waiting: readonly UserMessage[] = [];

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
    this.notify();
  }
}
