import { untilAborted } from '../base/abort';
import { Observable } from '../base/observable';
import { Claim } from '../notebook/leases';
import { UserMessage } from '../task/attachment';
import { TurnEnd } from '../task/entry';
import { Undo } from '../undo/undo';
import { Grant, grantsIn } from './calls/grants';
import { logUnknownEnds } from './calls/stopping';
import { condense } from './context/condense';
import {
  adoptLeftRuns,
  collectResults,
  hasKeptRun,
  isUnsettled,
  pause,
  untilAsked,
  wasAsking
} from './driving/recovery';
import { Turns } from './driving/turns';
import { Host } from './host';
import { Inbox } from './inbox';
import { LostChanges } from './losses';
import { OutsideCalls } from './outside/outside-calls';
import { Task, Turn } from './task';
import { TurnContext } from './turn-context';

/** What the user can do with a top-level task and its subtasks. `Turns` runs what that starts. */
export class Conversation extends Observable {
  readonly inbox: Inbox;
  readonly undo: Undo;
  readonly outside = new OutsideCalls(work => this.driveOutside(work));
  readonly lost: LostChanges;
  /** The other page or process that is running this task. */
  driver: Claim | undefined;
  private readonly turns: Turns;
  /** Whether the user has said to go on since the task was opened. */
  private resumed = false;

  constructor(
    readonly root: Task,
    private readonly host: Host
  ) {
    super();
    const inbox = (this.inbox = new Inbox(host.stash?.below(root.id)));
    const wake = (): void => void this.resume();
    this.turns = new Turns({ root, host, inbox, wake });
    this.lost = new LostChanges(root);
    this.undo = new Undo(root, host, work => this.pause(work));
    for (const part of [root, inbox, this.turns, this.lost]) {
      part.subscribe(() => this.notify());
    }
  }

  /** A fault that the log cannot hold, such as a full disk. The next action clears it. */
  get fault(): string | undefined {
    return this.turns.fault;
  }

  set fault(fault: string | undefined) {
    this.turns.fault = fault;
  }

  get running(): boolean {
    return this.turns.end !== undefined;
  }

  /** Whether a turn is running, or code that one has left behind. */
  get busy(): boolean {
    return this.turns.busy;
  }

  /** Whether Stop would cut short a cell, a command or another call that has begun. */
  get working(): boolean {
    return this.turns.working;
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
    if (this.turns.stopping) {
      await this.turns.end;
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
    return this.turns.end ?? this.turns.start(turn => this.runToEnd(turn));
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
    return this.turns.end ?? this.turns.start(goOn, { takesOver: true });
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
    if (!this.turns.holdsLease) {
      await this.root.refresh();
    }
  }

  /** Ends the turn at once, and interrupts the code that this task has started. */
  stop(): Promise<void> {
    return this.turns.stop();
  }

  /** Gives interrupted code a moment to end. */
  runsEnded(): Promise<unknown> {
    return this.turns.runsEnded();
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
    await this.turns.start(async () => {
      subtask.parent?.abandonChild();
      return { status: 'stopped', text: '' };
    });
  }

  /** Accepts the result that the model has presented. */
  accept(): void {
    this.root.log.add({ type: 'closed', status: 'completed' });
  }

  async condenseNow(): Promise<void> {
    await (this.turns.end ??
      this.turns.start(async turn => {
        const context = this.root.active.contextFor(turn);
        await condense(context, await context.setupBuilder.build(turn.signal));
        return this.inbox.messages.length > 0
          ? this.runToEnd(turn)
          : { status: 'done', text: '' };
      }));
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
      const end = this.turns.start(async turn => {
        const context = root.active.contextFor(turn);
        await adoptLeftRuns(context);
        const collected = asks ? undefined : await collectResults(context);
        return collected && (!this.resumed || turn.signal.aborted)
          ? collected
          : this.runToEnd(turn);
      });
      await (asks && untilAsked(root.active.activity, end));
    } else if (!log.state.turnEnd) {
      pause(log, host);
    }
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
    this.lost.dismiss();
    let end: TurnEnd;
    do {
      end = await root.run(turn);
      await this.turns.saved(turn.signal);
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
    return this.turns
      .start(turn => work(root.active.contextFor(turn)))
      .finally(() => {
        if (inbox.waiting.some(message => !earlier.includes(message))) {
          void this.resume();
        }
      });
  }

  /** An undo may have brought back what was lost. */
  private pause<T>(work: () => Promise<T>): Promise<T> {
    return this.turns.pause(async () => {
      const done = await work();
      if (this.lost.all.length > 0) {
        await this.lost.find();
      }
      return done;
    });
  }
}
