import { Observable } from '../../base/observable';
import { Run } from '../../notebook/kernel';
import { SentRun } from '../../tools/execute/join';

/** Code that has outlasted the call that started it. */
export interface LeftRun extends SentRun {
  callId: string;
}

/** The runs whose results the model is still owed. A task shares them with its subtasks. */
export class LeftRuns extends Observable {
  private readonly all = new Map<Run, LeftRun>();
  private readonly over = new WeakSet<Run>();

  get running(): boolean {
    return [...this.all.keys()].some(run => !this.over.has(run));
  }

  get ended(): LeftRun[] {
    return [...this.all.values()].filter(({ run }) => this.over.has(run));
  }

  get isEmpty(): boolean {
    return this.all.size === 0;
  }

  /** A run that is left a second time still belongs to its first call. */
  add(left: LeftRun): void {
    if (!this.all.has(left.run)) {
      this.all.set(left.run, left);
      void left.run.done.then(() => {
        this.over.add(left.run);
        this.notify();
      });
      this.notify();
    }
  }

  remove(run: Run): void {
    if (this.all.delete(run)) {
      this.notify();
    }
  }

  clear(): void {
    [...this.all.keys()].forEach(run => this.remove(run));
  }
}
