import { Observable } from '../workspace/observable';

/** Messages that wait for the next step. A task shares them with its subtasks. */
export class Inbox extends Observable {
  messages: readonly string[] = [];

  add(text: string): void {
    this.replace([...this.messages, text]);
  }

  remove(index: number): void {
    this.replace(this.messages.toSpliced(index, 1));
  }

  takeAll(): readonly string[] {
    const taken = this.messages;
    this.replace([]);
    return taken;
  }

  private replace(messages: readonly string[]): void {
    this.messages = messages;
    this.notify();
  }
}
