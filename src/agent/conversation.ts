import { UserMessage } from '../task/attachment';
import { TurnEnd } from '../task/entry';
import { lostChanges } from '../task/lost-changes';
import { LogConflict } from '../task/store';
import { lingering, untilAborted, within } from '../base/abort';
import { applyChanges } from '../workspace/apply';
import { CellChange } from '../notebook/change';
import { messageOf } from '../base/errors';
import { Observable } from '../base/observable';
import { closeOpenCalls } from './calls/close';
import { Grant, grantsIn } from './calls/grants';
import { logUnknownEnds } from './calls/stopping';
import { condense } from './context/condense';
import { Host } from './host';
import { Inbox } from './inbox';
import { OutsideCalls } from './outside/outside-calls';
import { Task, Turn } from './task';
import { TurnContext } from './turn-context';
import { returnMode } from './turn-mode';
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
  private readonly unfinished: Turn['unfinished'] = new Map();
  private turn: { stop: AbortController; end: Promise<TurnEnd> } | undefined;
  private paused: Promise<unknown> = Promise.resolve();

  constructor(
    readonly root: Task,
    private readonly host: Host
  ) {
    super();
    this.inbox = new Inbox(host.stash?.below(root.id));
    this.undo = new Undo(root, host, work => this.pause(work));
    root.subscribe(() => this.notify());
    this.inbox.subscribe(() => this.notify());
  }

  get running(): boolean {
    return this.turn !== undefined;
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
    return this.resume();
  }

  /** Goes on from where the log stands: after Stop, a pause or an error. */
  resume(): Promise<TurnEnd> {
    return this.turn?.end ?? this.drive(turn => this.runToEnd(turn));
  }

  /** Ends the turn at once, and interrupts the code that this task has started. */
  async stop(): Promise<void> {
    this.turn?.stop.abort();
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

  /** Settles a turn that its page left unfinished. What waited for the user is asked again. */
  async recover(): Promise<void> {
    const { active } = this.root;
    const { agent, turnEnd, openCalls } = active.log.state;
    if (turnEnd) {
      logUnknownEnds(active.log);
    }
    const release =
      !turnEnd && !this.running && (await this.host.store.lock(this.root.id));
    if (!release) {
      return;
    }
    release();
    const [open] = openCalls;
    const asks =
      open?.stage === 'asked' || (open?.stage === 'waiting' && !open.child);
    // An outside agent has been told that its call was cut off.
    if (asks && !agent) {
      await this.untilAsked(this.resume());
      return;
    }
    closeOpenCalls(active.log);
    returnMode(active.log);
    const text = this.host.trans.__(
      'The agent paused when its page was closed.'
    );
    active.log.add({
      type: 'turn-ended',
      status: 'stopped',
      text,
      remedy: agent ? undefined : 'continue'
    });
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

  private runsEnded(): Promise<unknown> {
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

  private drive(work: (turn: Turn) => Promise<TurnEnd>): Promise<TurnEnd> {
    const { inbox, unfinished } = this;
    const stop = new AbortController();
    const { signal } = stop;
    const end = untilAborted(this.paused, signal)
      .then(() =>
        this.exclusively(() => work({ inbox, unfinished, signal }), signal)
      )
      .catch((error: unknown) => this.endWithFault(error, signal))
      .finally(() => {
        this.turn = undefined;
        this.root.tree.forEach(task => task.activity.enter({ name: 'idle' }));
      });
    this.turn = { stop, end };
    this.fault = undefined;
    this.notify();
    return end;
  }

  private async exclusively<T>(
    work: () => Promise<T>,
    signal: AbortSignal
  ): Promise<T> {
    const release = await this.host.store.lock(this.root.id);
    if (!release) {
      throw new Error(
        this.host.trans.__('This task is running in another browser tab.')
      );
    }
    try {
      await untilAborted(this.root.catchUp(), signal);
      const end = await work();
      await this.saved(signal);
      return end;
    } finally {
      release();
    }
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
