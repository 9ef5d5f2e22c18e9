import { DEFAULT_MODE } from '../modes/mode';
import { LOG_VERSION, Todo, TurnEnd } from '../task/entry';
import { TaskLog } from '../task/log';
import { Usage } from '../task/message';
import { LogConflict } from '../task/store';
import { totalUsage } from '../task/summary';
import { Subtask, ToolResult } from '../tools/tool';
import { untilAborted } from '../base/abort';
import { newId } from '../notebook/cell-ids';
import { Observable } from '../base/observable';
import { Workspace } from '../workspace/workspace';
import { Activity } from './activity';
import { RequestSetupBuilder } from './request-setup';
import { closeOpenCalls, skipOpenCalls } from './calls/close';
import { LeftRuns } from './calls/left-runs';
import { Host } from './host';
import { Inbox } from './inbox';
import { runTurn } from './loop';
import { Watcher } from './observe/watcher';
import { outsideSetup } from './outside/answer';
import { Preview, previewOf } from './preview';
import { agentIdFor, profileIdFor } from './task-profile';
import { Paused, TurnContext } from './turn-context';

/** What a task shares with its subtasks during a turn. */
export type Turn = Pick<
  TurnContext,
  'inbox' | 'left' | 'signal' | 'unfinished'
>;

const ID_LENGTH = 16;

/** One log with its subtasks. It notifies of any change in itself or below. A `Conversation` drives it. */
export class Task extends Observable {
  readonly activity = new Activity();
  readonly workspace: Workspace;
  readonly children: Task[] = [];
  private readonly watcher: Watcher;

  private constructor(
    readonly log: TaskLog,
    readonly parent: Task | undefined,
    private readonly host: Host
  ) {
    super();
    this.workspace = parent?.workspace ?? host.workspace(log.state.notebook);
    this.watcher = new Watcher(host, this.workspace, log);
    log.subscribe(() => this.notify());
    this.activity.subscribe(() => this.notify());
  }

  /** A top-level task. Nothing of it is stored before its first message. */
  static create(host: Host, notebook: string, id = newId(ID_LENGTH)): Task {
    const log = new TaskLog(id, host.store, host.trans);
    log.add({
      type: 'started',
      version: LOG_VERSION,
      notebook,
      mode: DEFAULT_MODE
    });
    return new Task(log, undefined, host);
  }

  static async load(host: Host, id: string): Promise<Task> {
    const log = new TaskLog(id, host.store, host.trans);
    await log.load();
    if (!log.begun) {
      throw new Error(host.trans.__('This task no longer exists.'));
    }
    const task = new Task(log, undefined, host);
    await task.loadChildren();
    return task;
  }

  get id(): string {
    return this.log.id;
  }

  /** From the top-level task down to this one. */
  get path(): Task[] {
    return [...(this.parent?.path ?? []), this];
  }

  /** This task and all below it. */
  get tree(): Task[] {
    return [this, ...this.children.flatMap(child => child.tree)];
  }

  /** The deepest unfinished subtask, or this task. Messages go there. */
  get active(): Task {
    const child = this.awaitedChild;
    return child && !child.result ? child.active : this;
  }

  /** With that of all subtasks. */
  get usage(): Usage {
    return totalUsage(this.tree.map(task => task.log.summary.usage));
  }

  /** Applies from the next call or request on. */
  setMode(mode: string): void {
    if (mode !== this.log.state.mode) {
      this.log.add({ type: 'mode', mode });
    }
  }

  /** Applies from the next request on. */
  pickProfile(id: string): void {
    const { mode } = this.log.state;
    this.log.add({ type: 'profile', mode, id, picked: true });
  }

  setTodos(todos: Todo[]): void {
    this.log.add({ type: 'todos', todos });
  }

  /** Asks the kernel what the next request needs. What fails is reported when a message is sent. */
  askKernel(): Promise<void> {
    const { signal } = new AbortController();
    return this.watcher.askAhead(signal).catch(() => undefined);
  }

  /** The same, and connects to the model. */
  async warmUp(): Promise<void> {
    const { host, log } = this;
    await Promise.allSettled([
      this.askKernel(),
      host.connect(profileIdFor(log, host))
    ]);
  }

  /** The request that a message would start now. */
  preview(signal = new AbortController().signal): Promise<Preview> {
    return previewOf(
      this.contextFor({
        inbox: new Inbox(),
        left: new LeftRuns(),
        signal,
        unfinished: new Map()
      })
    );
  }

  /** Takes over what another page has stored since this one last did. */
  async catchUp(): Promise<void> {
    try {
      await Promise.all(this.active.path.map(task => task.log.confirm()));
    } catch (error) {
      if (!(error instanceof LogConflict)) {
        throw error;
      }
      await this.reload();
      await this.catchUp();
    }
  }

  /** Reads what its driver has stored since the last time. */
  async refresh(): Promise<void> {
    const behind = await Promise.all(
      this.active.path.map(task => task.log.isBehind())
    );
    if (behind.includes(true)) {
      await this.reload();
    }
  }

  /** While another page or process drives the task, a write from here would end its turn. */
  mute(muted: boolean): void {
    this.tree.forEach(task => (task.log.muted = muted));
  }

  private async reload(): Promise<void> {
    await this.log.load();
    await this.loadChildren();
    this.activity.enter({ name: 'idle' });
  }

  /** Gives up the subtask that this task waits for, and all below it. */
  abandonChild(): void {
    const [open] = this.log.state.openCalls;
    const child = this.awaitedChild;
    if (!open || !child) {
      return;
    }
    child.abandonChild();
    closeOpenCalls(child.log);
    child.log.add({ type: 'closed', status: 'abandoned' });
    this.log.add({
      type: 'tool-ended',
      callId: open.call.id,
      status: 'stopped',
      text: ABANDONED
    });
    skipOpenCalls(this.log, 'the subtask was abandoned');
    const text = this.host.trans.__('The subtask was abandoned.');
    this.log.add({
      type: 'turn-ended',
      status: 'stopped',
      text,
      remedy: 'continue'
    });
  }

  run(turn: Turn): Promise<TurnEnd> {
    return runTurn(this.contextFor(turn));
  }

  contextFor(turn: Turn): TurnContext {
    const { activity, host, log, watcher, workspace, path } = this;
    const setupBuilder = this.setupBuilder();
    const context: TurnContext = {
      ...turn,
      activity,
      host,
      log,
      watcher,
      workspace,
      rootLog: (path[0] ?? this).log,
      depth: path.length - 1,
      setupBuilder,
      callSetup: () =>
        agentIdFor(log, host)
          ? outsideSetup(context)
          : setupBuilder.build(turn.signal),
      usage: () => (path[0] ?? this).usage,
      delegate: subtask => this.delegate(turn, subtask)
    };
    return context;
  }

  private get awaitedChild(): Task | undefined {
    const id = this.log.state.openCalls[0]?.child;
    return this.children.find(child => child.id === id);
  }

  /** What a subtask gives its parent, once it is over. */
  private get result(): ToolResult | undefined {
    const { closed, completion } = this.log.state;
    if (closed === 'abandoned') {
      return { text: ABANDONED, failed: true };
    }
    return completion === undefined ? undefined : { text: completion };
  }

  private setupBuilder(): RequestSetupBuilder {
    return new RequestSetupBuilder(
      this.host,
      this.workspace,
      this.log,
      this.path.length - 1
    );
  }

  private async delegate(turn: Turn, subtask?: Subtask): Promise<ToolResult> {
    const child = subtask
      ? await this.startChild(subtask, turn)
      : this.awaitedChild;
    if (!child) {
      return {
        text: "The subtask's log is lost, so its outcome is unknown.",
        failed: true
      };
    }
    const earlier = child.result;
    if (earlier) {
      return earlier;
    }
    const end = await child.run(turn);
    await untilAborted(child.log.saved(), turn.signal);
    if (!child.result) {
      throw new Paused(end);
    }
    return child.result;
  }

  /** The child is stored before its parent names it, so a cut leaves no call that waits for nothing. */
  private async startChild(
    { mode, message, todos }: Subtask,
    { signal }: Turn
  ): Promise<Task> {
    const { host, workspace, id: parent } = this;
    const log = new TaskLog(newId(ID_LENGTH), host.store, host.trans);
    log.add({
      type: 'started',
      version: LOG_VERSION,
      notebook: workspace.path,
      mode,
      parent
    });
    const id = profileIdFor(this.log, host, mode);
    if (id) {
      log.add({ type: 'profile', mode, id });
    }
    if (todos.length > 0) {
      log.add({ type: 'todos', todos });
    }
    log.add({ type: 'user', text: message });
    await untilAborted(log.saved(), signal);
    const child = this.adopt(log);
    const callId = this.log.state.openCalls[0]?.call.id ?? '';
    this.log.add({ type: 'delegated', callId, child: log.id });
    await untilAborted(this.log.saved(), signal);
    host.record(`Subtask ${log.id} of ${parent} started in ${mode}.`);
    return child;
  }

  private async loadChildren(): Promise<void> {
    const { store, trans } = this.host;
    for (const entry of this.log.everything) {
      if (entry.type === 'delegated') {
        const known = this.children.find(({ id }) => id === entry.child);
        const log = known?.log ?? new TaskLog(entry.child, store, trans);
        await log.load();
        if (log.begun) {
          await (known ?? this.adopt(log)).loadChildren();
        }
      }
    }
  }

  private adopt(log: TaskLog): Task {
    const child = new Task(log, this, this.host);
    log.muted = this.log.muted;
    child.subscribe(() => this.notify());
    this.children.push(child);
    return child;
  }
}

const ABANDONED =
  'The user abandoned the subtask, so it is cancelled and has no result. What it had changed is still there.';
