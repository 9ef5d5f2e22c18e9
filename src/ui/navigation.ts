import { Conversation } from '../agent/conversation';
import { Task } from '../agent/task';
import { Observable } from '../base/observable';

export type View = 'chat' | 'history' | 'models' | 'mcp' | 'rules' | 'prompt';

/** Where in the panel the user is. */
export class Navigation extends Observable {
  view: View = 'chat';
  /** Incremented on each request to scroll to the end of the chat. */
  jumps = 0;
  private opened: Task | undefined;

  /** The task that the user has opened, or else the one that messages go to. */
  taskOf({ root }: Conversation): Task {
    return root.tree.find(task => task === this.opened) ?? root.active;
  }

  show(view: View): void {
    this.view = view;
    this.notify();
  }

  /** Shows a task's chat. Opening the active task makes the chat follow the agent again. */
  openTask(task: Task): void {
    this.opened = task === task.path[0]?.active ? undefined : task;
    this.show('chat');
  }

  /** Goes to the end of the active task's chat. */
  showLatest(): void {
    this.opened = undefined;
    this.jumps++;
    this.show('chat');
  }
}
