import { lingering, untilAborted, within } from '../../base/abort';
import { messageOf } from '../../base/errors';
import { Observable } from '../../base/observable';
import { Claim } from '../../notebook/leases';
import { TurnEnd } from '../../task/entry';
import { LogConflict } from '../../task/store';
import { SETTLE_MS } from '../../undo/variables';
import { LeftRuns } from '../calls/left-runs';
import { Host } from '../host';
import { Inbox } from '../inbox';
import { Task, Turn } from '../task';
import { HandOver, mayHandOver } from './hand-over';
import { drivenBy, TaskLease } from './task-lease';

interface Options {
  root: Task;
  host: Host;
  inbox: Inbox;
  /** Starts a turn, since code that the last one left running has ended. */
  wake: () => void;
}

/** Runs a top-level task's turns one at a time, under its lease, and stops them or hands them over. */
export class Turns extends Observable {
  /** A fault that the log cannot hold, such as a full disk. The next turn clears it. */
  fault: string | undefined;
  private readonly left = new LeftRuns();
  private readonly lease: TaskLease;
  private readonly unfinished: Turn['unfinished'] = new Map();
  private turn: { stop: AbortController; end: Promise<TurnEnd> } | undefined;
  private paused: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: Options) {
    super();
    this.lease = new TaskLease(options.root, options.host, this.left, {
      stop: () => this.stopOnRequest(),
      handOver: heir => this.handOver(heir)
    });
    this.left.subscribe(() => {
      this.wake();
      this.notify();
    });
  }

  /** The end of the turn that is running, if one is. */
  get end(): Promise<TurnEnd> | undefined {
    return this.turn?.end;
  }

  /** Whether a turn has been told to stop, and has not ended yet. */
  get stopping(): boolean {
    return this.turn?.stop.signal.aborted ?? false;
  }

  /** Whether a turn is running, or code that one has left behind. */
  get busy(): boolean {
    return this.turn !== undefined || this.left.running;
  }

  /** Whether Stop would cut short a cell, a command or another call that has begun. */
  get working(): boolean {
    const [open] = this.options.root.active.log.state.openCalls;
    return (
      this.unfinished.size > 0 ||
      (this.turn !== undefined && open?.stage === 'started')
    );
  }

  get holdsLease(): boolean {
    return this.lease.held;
  }

  /** Runs `work` as a turn. With `takesOver`, another driver is asked to let go first. */
  start(
    work: (turn: Turn) => Promise<TurnEnd>,
    { takesOver = false } = {}
  ): Promise<TurnEnd> {
    const { left, unfinished } = this;
    const { inbox, root } = this.options;
    const stop = new AbortController();
    const { signal } = stop;
    const end = untilAborted(this.paused, signal)
      .then(() => (takesOver ? this.lease.takeOver(signal) : undefined))
      .then(() =>
        this.exclusively(
          () => work({ inbox, left, unfinished, signal }),
          signal
        )
      )
      .catch((error: unknown) => this.endWithFault(error, signal))
      .finally(() => {
        this.turn = undefined;
        this.wake();
        root.tree.forEach(task => task.activity.enter({ name: 'idle' }));
      });
    this.turn = { stop, end };
    this.fault = undefined;
    this.notify();
    return end;
  }

  /** Ends the turn at once, and interrupts the code that this task has started. */
  async stop(): Promise<void> {
    this.turn?.stop.abort();
    this.left.clear();
    this.unfinished.forEach(({ run }) => run.interrupt());
    // Code takes a moment to end, and the next turn would find it still running.
    this.paused = Promise.all([this.paused, this.runsEnded()]);
    await this.turn?.end;
  }

  /** Stops the turn and its code. The next turn, and the next pause, wait until `work` has ended. */
  pause<T>(work: () => Promise<T>): Promise<T> {
    const stopping = this.stop();
    const result = Promise.all([stopping, this.paused]).then(() =>
      this.exclusively(work, new AbortController().signal)
    );
    this.paused = result.catch(() => undefined);
    return result;
  }

  /** Gives interrupted code a moment to end. */
  runsEnded(): Promise<unknown> {
    const runs = [...this.unfinished.values()].map(({ run }) => run.done);
    return within(Promise.all(runs), SETTLE_MS);
  }

  async saved(signal: AbortSignal): Promise<void> {
    const logs = this.options.root.tree.map(task => task.log.saved());
    await untilAborted(Promise.all(logs), lingering(signal));
  }

  /** Lets the model go on when code that it left running has ended, unless it had been paused. */
  private wake(): void {
    const done = this.options.root.log.state.turnEnd?.status === 'done';
    if (done && !this.turn && !this.fault && this.left.ended.length > 0) {
      this.options.wake();
    }
  }

  /** A turn that has just been taken over cannot interrupt its cell until it has joined it. */
  private stopOnRequest(): boolean {
    const { activity, log } = this.options.root.active;
    const joins =
      log.entries.at(-1)?.type === 'handed-over' &&
      log.state.openCalls[0]?.stage === 'started' &&
      this.unfinished.size === 0;
    if (this.turn && (joins || activity.phase.name === 'idle')) {
      return false;
    }
    void this.stop();
    return true;
  }

  /** Lets go of the turn and its code without ending either, if this is a moment for it. */
  private handOver(heir: Claim): void {
    const { turn, unfinished } = this;
    const { host, inbox, root } = this.options;
    const { activity, log, path } = root.active;
    if (turn) {
      if (this.stopping || !mayHandOver({ activity, inbox, log, unfinished })) {
        return;
      }
      turn.stop.abort(new HandOver(drivenBy(heir, host.trans)));
      path.forEach(it => it.log.add({ type: 'handed-over', to: heir.host }));
    }
    unfinished.clear();
    this.left.clear();
  }

  private exclusively<T>(
    work: () => Promise<T>,
    signal: AbortSignal
  ): Promise<T> {
    return this.lease.during(async () => {
      await untilAborted(this.options.root.catchUp(), signal);
      const end = await work();
      await this.saved(signal);
      return end;
    });
  }

  private async endWithFault(
    error: unknown,
    signal: AbortSignal
  ): Promise<TurnEnd> {
    const { host, root } = this.options;
    const { trans } = host;
    if (error instanceof HandOver) {
      return { status: 'stopped', text: error.message };
    }
    if (error === signal.reason) {
      return { status: 'stopped', text: trans.__('Stopped.') };
    }
    this.fault = messageOf(error);
    if (error instanceof LogConflict) {
      this.fault = trans.__('This task has gone on in another browser tab.');
      await root.catchUp().catch(() => undefined);
    }
    return { status: 'error', text: this.fault };
  }
}
