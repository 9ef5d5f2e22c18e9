import { UserMessage } from '../task/attachment';
import { TurnEnd } from '../task/entry';
import { Claim } from '../notebook/leases';
import { lostChanges } from '../task/lost-changes';
import { LogConflict } from '../task/store';
import { lingering, untilAborted, within } from '../base/abort';
import { applyChanges } from '../workspace/apply';
import { CellChange } from '../notebook/change';
import { messageOf } from '../base/errors';
import { Observable } from '../base/observable';
import { Grant, grantsIn } from './calls/grants';
import { LeftRuns } from './calls/left-runs';
import { logUnknownEnds } from './calls/stopping';
import { condense } from './context/condense';
import { HandOver, mayHandOver } from './driving/hand-over';
import {
  adoptLeftRuns,
  collectResults,
  hasKeptRun,
  isUnsettled,
  pause,
  wasAsking
} from './driving/recovery';
import { drivenBy, TaskLease } from './driving/task-lease';
import { Host } from './host';
import { Inbox } from './inbox';
import { OutsideCalls } from './outside/outside-calls';
import { Task, Turn } from './task';
import { TurnContext } from './turn-context';
import { Undo } from '../undo/undo';
import { SETTLE_MS } from '../undo/variables';

/** A top-level task as the user drives it: one turn at a time, through all its subtasks. */
export class Conversation extends Observable {
  readonly inbox: Inbox;
  readonly undo: Undo;
  readonly outside = new OutsideCalls(work => this.driveOutside(work));
  /** A fault that the log cannot hold, such as a full disk. The next action clears it. */
  fault: string | undefined;
  /** Logged changes that the notebook lacked when the task was opened. */
  lost: readonly CellChange[] = [];
  /** The other page or process that is running this task. */
  driver: Claim | undefined;
  private readonly left = new LeftRuns();
  private readonly lease: TaskLease;
  private readonly unfinished: Turn['unfinished'] = new Map();
  private turn: { stop: AbortController; end: Promise<TurnEnd> } | undefined;
  /** Whether the user has said to go on since the task was opened. */
  private resumed = false;
  private paused: Promise<unknown> = Promise.resolve();

  constructor(
    readonly root: Task,
    private readonly host: Host
  ) {
    super();
    this.inbox = new Inbox(host.stash?.below(root.id));
    this.undo = new Undo(root, host, work => this.pause(work));
    this.lease = new TaskLease(root, host, this.left, {
      stop: () => this.stopOnRequest(),
      handOver: heir => this.handOver(heir)
    });
    this.left.subscribe(() => {
      this.wake();
      this.notify();
    });
    root.subscribe(() => this.notify());
    this.inbox.subscribe(() => this.notify());
  }

  get running(): boolean {
    return this.turn !== undefined;
  }

  /** Whether a turn is running, or code that one has left behind. */
  get busy(): boolean {
    return this.running || this.left.running;
  }

  /** Whether Stop would cut short a cell, a command or another call that has begun. */
  get working(): boolean {
    const [open] = this.root.active.log.state.openCalls;
    return (
      this.unfinished.size > 0 || (this.running && open?.stage === 'started')
    );
  }

  /** What "Allow for this task" has allowed. */
  get grants(): Grant[] {
    return grantsIn(this.root.log.entries, this.host.policy());
  }

  /** Applies from the next call on. */
  revoke(grant: Grant): void {
    this.root.log.add({ type: 'revoked', ...grant });
  }

  /** Answers an open question, or queues a message for the next step. Resolves when the turn ends. */
  async send(message: string | UserMessage): Promise<TurnEnd> {
    if (this.turn?.stop.signal.aborted) {
      await this.turn.end;
    }
    const { question } = this.root.active.activity;
    const {
      text,
      attachments = [],
      mode
    }: UserMessage = typeof message === 'string' ? { text: message } : message;
    if (question?.kind === 'followup' && !mode) {
      if (attachments.length > 0) {
        this.inbox.add({ text: '', attachments });
      }
      question.answer(text);
    } else {
      this.inbox.add({ text, attachments, mode });
    }
    return this.driver?.host === 'background' ? this.takeOver() : this.resume();
  }

  /** Goes on from where the log stands: after Stop, a pause or an error. */
  resume(): Promise<TurnEnd> {
    this.resumed = true;
    return this.turn?.end ?? this.drive(turn => this.runToEnd(turn));
  }

  /** Has the task's driver hand it over, in the middle of a cell if need be, and goes on from there. */
  takeOver(): Promise<TurnEnd> {
    const goOn = async (turn: Turn): Promise<TurnEnd> => {
      const { host, root } = this;
      this.setDriver(undefined);
      await host.open(root.workspace.path);
      await host.syncFile?.(root.workspace.path, 'read');
      await adoptLeftRuns(root.active.contextFor(turn));
      const { turnEnd } = root.log.state;
      return turnEnd && this.inbox.waiting.length === 0
        ? turnEnd
        : this.runToEnd(turn);
    };
    return this.turn?.end ?? this.drive(goOn, { takesOver: true });
  }

  /** Stops the task wherever it is running. */
  async stopAnywhere(): Promise<void> {
    const { leases } = this.host;
    const { path } = this.root.workspace;
    await this.stop();
    if (this.driver) {
      const asked = leases.announce(path, 'stop');
      await this.until(() => !this.driver).finally(asked);
    }
  }

  setDriver(claim: Claim | undefined): void {
    if (claim?.holder !== this.driver?.holder) {
      this.driver = claim;
      this.fault = undefined;
      this.root.mute(claim !== undefined);
      this.notify();
    }
  }

  /** Reads what the task's driver has stored. */
  async refresh(): Promise<void> {
    if (!this.lease.held) {
      await this.root.refresh();
    }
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

  /** Goes back to before one of the active task's messages or replies, and goes on with `text`, if any. */
  async rewind(index: number, text?: string): Promise<TurnEnd> {
    await this.stop();
    const { log } = this.root.active;
    const old = log.entries.find(entry => entry.index === index);
    const { attachments, mode } = old?.type === 'user' ? old : {};
    log.add({ type: 'rewound', to: index });
    return text === undefined
      ? this.resume()
      : this.send({ text, attachments, mode });
  }

  /** Gives up an unfinished subtask. Its parent then waits for the user. */
  async abandon(subtask: Task): Promise<void> {
    await this.stop();
    await this.drive(async () => {
      subtask.parent?.abandonChild();
      return { status: 'stopped', text: '' };
    });
  }

  /** Accepts the result that the model has presented. */
  accept(): void {
    this.root.log.add({ type: 'closed', status: 'completed' });
  }

  async condenseNow(): Promise<void> {
    await (this.turn?.end ??
      this.drive(async turn => {
        const context = this.root.active.contextFor(turn);
        await condense(context, await context.setupBuilder.build(turn.signal));
        return this.inbox.messages.length > 0
          ? this.runToEnd(turn)
          : { status: 'done', text: '' };
      }));
  }

  /** Says what a stored task has lost, since that may be far up in its chat. */
  reportDamage(): void {
    const [first, ...others] = this.root.tree
      .flatMap(task => task.log.everything)
      .filter(entry => entry.type === 'damaged');
    const { trans } = this.host;
    const more = trans._n(
      '%1 more line is damaged.',
      '%1 more lines are damaged.',
      others.length
    );
    const rest = trans.__(
      'The rest is here. What you had allowed for this task before that line is asked again.'
    );
    this.fault =
      first &&
      [first.text, others.length > 0 && more, rest].filter(Boolean).join(' ');
  }

  /** Settles what the last driver left unfinished. What waited for the user is asked again. */
  async recover(): Promise<void> {
    const { host, root } = this;
    if (!isUnsettled(root.active.log) || this.busy) {
      return;
    }
    if (await host.leases.driverNow(root.workspace.path)) {
      return;
    }
    await root.refresh();
    const { log, workspace } = root.active;
    const collects = await hasKeptRun(log, workspace);
    if (this.busy) {
      return;
    }
    logUnknownEnds(log);
    const asks = wasAsking(log);
    if (asks || collects) {
      this.resumed = false;
      const end = this.drive(async turn => {
        const context = root.active.contextFor(turn);
        await adoptLeftRuns(context);
        const collected = asks ? undefined : await collectResults(context);
        return collected && (!this.resumed || turn.signal.aborted)
          ? collected
          : this.runToEnd(turn);
      });
      await (asks && this.untilAsked(end));
    } else if (!log.state.turnEnd) {
      pause(log, host);
    }
  }

  /** A message that follows must find the question open, to be taken as its answer. */
  private async untilAsked(end: Promise<TurnEnd>): Promise<void> {
    const { activity } = this.root.active;
    let stop = (): void => undefined;
    const asked = new Promise<void>(resolve => {
      stop = activity.subscribe(() => {
        if (activity.question || activity.phase.name === 'preparing') {
          resolve();
        }
      });
    });
    await Promise.race([asked, end]).finally(stop);
  }

  /** Compares the log with the notebook, if that is open. */
  async findLostChanges(): Promise<void> {
    const notebook = await this.root.workspace
      .notebook()
      .catch(() => undefined);
    const { entries } = this.root.active.log;
    this.setLost(notebook ? lostChanges(entries, notebook.cells()) : []);
  }

  async reapplyLostChanges(): Promise<void> {
    await this.findLostChanges();
    for (const change of this.lost) {
      await applyChanges(this.root.workspace, [change]);
    }
    this.setLost([]);
  }

  dismissLostChanges(): void {
    this.setLost([]);
  }

  private setLost(changes: readonly CellChange[]): void {
    this.lost = changes;
    this.notify();
  }

  private async runToEnd(turn: Turn): Promise<TurnEnd> {
    const { host, root } = this;
    await untilAborted(host.open(root.workspace.path), turn.signal);
    if (!root.log.begun) {
      host.record(
        `Task ${root.id} started on ${root.workspace.path} in ${root.log.state.mode}.`
      );
    }
    // From here on the model is told of the notebook as it is.
    this.setLost([]);
    let end: TurnEnd;
    do {
      end = await root.run(turn);
      await this.saved(turn.signal);
    } while (end.status === 'done' && this.inbox.messages.length > 0);
    return end;
  }

  /** A message that is sent meanwhile gets its own turn afterwards. */
  private driveOutside(
    work: (turn: TurnContext) => Promise<TurnEnd>
  ): Promise<TurnEnd> | undefined {
    if (this.running) {
      return undefined;
    }
    const { inbox, root } = this;
    const earlier = inbox.waiting;
    return this.drive(turn => work(root.active.contextFor(turn))).finally(
      () => {
        if (inbox.waiting.some(message => !earlier.includes(message))) {
          void this.resume();
        }
      }
    );
  }

  /** Lets the model go on when code that it left running has ended, unless it had been paused. */
  private wake(): void {
    const done = this.root.log.state.turnEnd?.status === 'done';
    if (done && !this.running && !this.fault && this.left.ended.length > 0) {
      void this.resume();
    }
  }

  /** A turn that has just been taken over cannot interrupt its cell until it has joined it. */
  private stopOnRequest(): boolean {
    const { activity, log } = this.root.active;
    const joins =
      log.entries.at(-1)?.type === 'handed-over' &&
      log.state.openCalls[0]?.stage === 'started' &&
      this.unfinished.size === 0;
    if (this.running && (joins || activity.phase.name === 'idle')) {
      return false;
    }
    void this.stop();
    return true;
  }

  /** Lets go of the turn and its code without ending either, if this is a moment for it. */
  private handOver(heir: Claim): void {
    const { inbox, root, turn, unfinished } = this;
    const { activity, log, path } = root.active;
    if (turn) {
      const { aborted } = turn.stop.signal;
      if (aborted || !mayHandOver({ activity, inbox, log, unfinished })) {
        return;
      }
      turn.stop.abort(new HandOver(drivenBy(heir, this.host.trans)));
      path.forEach(it => it.log.add({ type: 'handed-over', to: heir.host }));
    }
    unfinished.clear();
    this.left.clear();
  }

  /** Gives interrupted code a moment to end. */
  runsEnded(): Promise<unknown> {
    const runs = [...this.unfinished.values()].map(({ run }) => run.done);
    return within(Promise.all(runs), SETTLE_MS);
  }

  /** Stops the turn and its code. The next turn, and the next pause, wait until `work` has ended. */
  private pause<T>(work: () => Promise<T>): Promise<T> {
    const stopping = this.stop();
    const result = Promise.all([stopping, this.paused]).then(async () => {
      const done = await this.exclusively(work, new AbortController().signal);
      if (this.lost.length > 0) {
        await this.findLostChanges();
      }
      return done;
    });
    this.paused = result.catch(() => undefined);
    return result;
  }

  private drive(
    work: (turn: Turn) => Promise<TurnEnd>,
    { takesOver = false } = {}
  ): Promise<TurnEnd> {
    const { inbox, left, unfinished } = this;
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
        this.root.tree.forEach(task => task.activity.enter({ name: 'idle' }));
      });
    this.turn = { stop, end };
    this.fault = undefined;
    this.notify();
    return end;
  }

  private exclusively<T>(
    work: () => Promise<T>,
    signal: AbortSignal
  ): Promise<T> {
    return this.lease.during(async () => {
      await untilAborted(this.root.catchUp(), signal);
      const end = await work();
      await this.saved(signal);
      return end;
    });
  }

  private async saved(signal: AbortSignal): Promise<void> {
    const saving = Promise.all(this.root.tree.map(task => task.log.saved()));
    await untilAborted(saving, lingering(signal));
  }

  private async endWithFault(
    error: unknown,
    signal: AbortSignal
  ): Promise<TurnEnd> {
    const { trans } = this.host;
    if (error instanceof HandOver) {
      return { status: 'stopped', text: error.message };
    }
    if (error === signal.reason) {
      return { status: 'stopped', text: trans.__('Stopped.') };
    }
    this.fault = messageOf(error);
    if (error instanceof LogConflict) {
      this.fault = trans.__('This task has gone on in another browser tab.');
      await this.root.catchUp().catch(() => undefined);
    }
    return { status: 'error', text: this.fault };
  }
}
