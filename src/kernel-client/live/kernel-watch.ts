import { Kernel, KernelAPI, KernelMessage } from '@jupyterlab/services';
import { Signal } from '@lumino/signaling';
import { RunOutcome } from '../../notebook/kernel';
import { Observable } from '../../base/observable';
import { Output } from '../../notebook/output';
import { Widgets } from '../../notebook/widgets';
import { Passwords } from './passwords';
import { KernelSession } from './session';
import { parentOf, ShellQueue, stateIn } from './shell-queue';

export type Loss = Extract<RunOutcome, { status: 'kernel-lost' }>['cause'];

/** Follows the traffic of a session's kernel, across restarts and changes of kernel. */
export class KernelWatch extends Observable {
  readonly message = new Signal<this, KernelMessage.IMessage>(this);
  /** The kernel's process has ended, and with it every request. */
  readonly lost = new Signal<this, Loss>(this);
  readonly passwords = new Passwords();
  queue = new ShellQueue();
  activity = 0;
  /** While this is above zero, silent requests are taken for those of helpers. */
  helperCalls = 0;
  /** Whether the server called the kernel busy when the page connected to it. */
  wasBusy = false;
  /** What last ended the kernel's process. */
  lastLoss: Loss = 'died';
  /** The content of the latest execute reply, until other code starts. */
  latestReply: unknown;
  private readonly widgets = new Widgets();
  private watched: Kernel.IKernelConnection | undefined;
  private asksPassword = false;

  constructor(readonly session: KernelSession) {
    super();
    session.kernelChanged.connect(() => this.follow(), this);
    session.sessionChanged.connect(() => this.follow(), this);
    session.statusChanged.connect((_, status) => this.onStatus(status), this);
    session.disposed.connect(() => this.notify());
    this.follow();
  }

  get connection(): Kernel.IKernelConnection | undefined {
    return this.session.session?.kernel ?? undefined;
  }

  /** Outputs with the text of their widgets, and without the passwords that were typed. */
  shown(outputs: Output[]): Output[] {
    return this.passwords.mask(this.widgets.withText(outputs));
  }

  /**
   * Interrupts one of this page's requests, once it has been executing for `delay` milliseconds.
   * A signal hits whatever is running, so code that is about to end anyway is better left to.
   */
  async interrupt(id: string, delay: number): Promise<void> {
    await this.until(() => this.queue.current === id || !this.queue.has(id));
    await new Promise(resolve => setTimeout(resolve, delay));
    if (this.queue.current === id) {
      await this.connection?.interrupt().catch(console.warn);
    }
  }

  /** Counts a request that another connection has sent as one of this page's, until `over` resolves. */
  async adopt(id: string, over: Promise<unknown>): Promise<void> {
    const { queue } = this;
    queue.adopt(id);
    this.notify();
    await over;
    queue.finish(id);
    this.activity++;
    this.notify();
  }

  private follow(): void {
    const connection = this.connection;
    if (connection !== this.watched) {
      if (this.watched) {
        Signal.disconnectBetween(this.watched, this);
        this.lose('shut down');
      }
      this.watched = connection;
      if (connection) {
        this.watch(connection);
      }
    }
    this.notify();
  }

  private watch(connection: Kernel.IKernelConnection): void {
    connection.anyMessage.connect(
      (_, message) => this.onMessage(message),
      this
    );
    connection.connectionStatusChanged.connect(
      (_, status) => this.onConnection(status),
      this
    );
    if (connection.connectionStatus === 'connected') {
      // A connection asks this by itself as it opens, which here was too early to be seen.
      connection.requestKernelInfo().catch(console.warn);
    }
    KernelAPI.getKernelModel(connection.id, connection.serverSettings).then(
      model => {
        // The kernel's own answer may have come first, and says more.
        this.wasBusy =
          model?.execution_state === 'busy' && !this.queue.answered;
        this.notify();
      },
      console.warn
    );
  }

  private onConnection(status: Kernel.ConnectionStatus): void {
    if (status !== 'connected') {
      this.wasBusy ||= this.queue.busy;
      this.queue.disconnected();
      this.activity++;
    }
    this.notify();
  }

  private onStatus(status: Kernel.Status): void {
    if (status === 'restarting') {
      this.lose('restarted');
    } else if (status === 'terminating' || status === 'dead') {
      this.lose('shut down');
    }
    this.notify();
  }

  private onMessage({ msg, direction }: Kernel.IAnyMessageArgs): void {
    if (direction === 'send') {
      this.onSent(msg);
    } else {
      this.onReceived(msg);
    }
    this.widgets.follow(msg);
    this.message.emit(msg);
    this.notify();
  }

  private onSent(message: KernelMessage.IMessage): void {
    const { content } = message;
    const silent = 'silent' in content && content.silent === true;
    this.queue.sent(message, silent && this.helperCalls > 0);
    if (this.asksPassword && KernelMessage.isInputReplyMsg(message)) {
      this.passwords.add('value' in content ? String(content.value) : '');
    }
  }

  private onReceived(message: KernelMessage.IMessage): void {
    const state = stateIn(message);
    if (state && this.ranCode(message)) {
      this.activity++;
      this.latestReply = state === 'busy' ? undefined : this.latestReply;
    } else if (message.header.msg_type === 'execute_reply') {
      this.latestReply = message.content;
    }
    this.queue.received(message);
    this.wasBusy &&= !this.queue.answered;
    if (KernelMessage.isInputRequestMsg(message)) {
      this.asksPassword = message.content.password;
    } else if (state === 'restarting' || state === 'dead') {
      // Only the server sends these, on finding the process gone.
      this.lose('died');
    } else if (message.header.msg_type === 'shutdown_reply') {
      this.onShutdown(message.content);
    }
  }

  /** Whether a status message marks the start or end of a cell, or of a widget's callback. */
  private ranCode(message: KernelMessage.IMessage): boolean {
    const { msg_type: type } = message.parent_header as { msg_type?: string };
    return (
      (type === 'execute_request' || type === 'comm_msg') &&
      !this.queue.isHelper(parentOf(message).msg_id)
    );
  }

  /** The only news of a restart by another page. The socket stays open, so nobody would greet the new process. */
  private onShutdown(content: object): void {
    const { answered } = this.queue;
    this.lose(
      'restart' in content && content.restart ? 'restarted' : 'shut down'
    );
    this.queue.answered = answered;
  }

  private lose(cause: Loss): void {
    this.lastLoss = cause;
    this.widgets.clear();
    this.latestReply = undefined;
    this.queue = new ShellQueue();
    this.wasBusy = false;
    this.activity++;
    this.lost.emit(cause);
  }
}
