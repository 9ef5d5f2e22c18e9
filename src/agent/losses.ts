import { Observable } from '../base/observable';
import { Translation } from '../base/translation';
import { CellChange } from '../notebook/change';
import { lostChanges } from '../task/lost-changes';
import { applyChanges } from '../workspace/apply';
import { Task } from './task';

/** The logged changes that a task's notebook lacked when the task was opened. */
export class LostChanges extends Observable {
  all: readonly CellChange[] = [];

  constructor(private readonly root: Task) {
    super();
  }

  /** Compares the log with the notebook, if that is open. */
  async find(): Promise<void> {
    const notebook = await this.root.workspace
      .notebook()
      .catch(() => undefined);
    const { entries } = this.root.active.log;
    this.set(notebook ? lostChanges(entries, notebook.cells()) : []);
  }

  async reapply(): Promise<void> {
    await this.find();
    for (const change of this.all) {
      await applyChanges(this.root.workspace, [change]);
    }
    this.dismiss();
  }

  dismiss(): void {
    this.set([]);
  }

  private set(changes: readonly CellChange[]): void {
    this.all = changes;
    this.notify();
  }
}

/** Says what a stored task's logs have lost, since that may be far up in its chat. */
export function damageIn(root: Task, trans: Translation): string | undefined {
  const [first, ...others] = root.tree
    .flatMap(task => task.log.everything)
    .filter(entry => entry.type === 'damaged');
  const more = trans._n(
    '%1 more line is damaged.',
    '%1 more lines are damaged.',
    others.length
  );
  const rest = trans.__(
    'The rest is here. What you had allowed for this task before that line is asked again.'
  );
  return (
    first &&
    [first.text, others.length > 0 && more, rest].filter(Boolean).join(' ')
  );
}
