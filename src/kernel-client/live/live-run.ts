import { KernelMessage } from '@jupyterlab/services';
import { PromiseDelegate } from '@lumino/coreutils';
import { Signal } from '@lumino/signaling';
import * as z from 'zod/mini';
import { within } from '../../base/abort';
import { Collector } from '../../notebook/collector';
import { Run, RunOutcome } from '../../notebook/kernel';
import { Output } from '../../notebook/output';
import { remarksIn } from '../../staleness/observation';
import { KernelWatch, Loss } from './kernel-watch';
import { TYPED_PASSWORD } from '../../privacy/stand-ins';
import { isAborted, parentOf, stateIn } from './shell-queue';

/** A kernel ignores an interrupt that comes before it has really begun. */
const INTERRUPT_DELAY = 100;
/** How long a shutdown may take to show, after the interrupt with which the server begins it. */
const SHUTDOWN_DELAY = 1000;
/** How long to wait for the idle status of a dropped request, which not every kernel sends. */
const STATUS_DELAY = 300;

const reply = z.object({ status: z.string(), ename: z.optional(z.string()) });

export interface Job {
  /** Resolves when the kernel is ready for code, or has failed to start. */
  ready: Promise<void>;
  /** Sends the code, and resolves when JupyterLab is done with it. May end the run early. */
  send(end: (outcome: RunOutcome) => void): Promise<unknown>;
  /** Recognises the request that `send` makes. */
  isOwn(request: KernelMessage.IMessage): boolean;
  /** The outputs if no request leaves this page, as when the server runs cells. */
  outputs(): Output[];
}

/** A run that follows its own request's messages, whatever becomes of the cell. */
export class LiveRun implements Run {
  readonly done: Promise<RunOutcome>;
  /** Resolves once the code has been sent from here, which it may never be. */
  readonly request: Promise<KernelMessage.IMessage>;
  private readonly requested = new PromiseDelegate<KernelMessage.IMessage>();
  private readonly early = new PromiseDelegate<RunOutcome>();
  private readonly replied = new PromiseDelegate<z.infer<typeof reply>>();
  private readonly idle = new PromiseDelegate<void>();
  private readonly gathered = new Collector();
  private readonly inputListeners: ((waiting: boolean) => void)[] = [];
  private remarks: Output[] = [];
  private input: KernelMessage.IInputRequestMsg | undefined;
  private id: string | undefined;
  private sent = false;
  private interrupted = false;

  constructor(
    private readonly watch: KernelWatch,
    private readonly job: Job
  ) {
    this.request = this.requested.promise;
    watch.session.disposed.connect(() => this.onClosed(), this);
    this.done = Promise.race([this.early.promise, this.execute()]).finally(
      () => {
        Signal.disconnectReceiver(this);
        this.setInput(undefined);
      }
    );
  }

  outputs(): Output[] {
    return this.watch.shown(
      this.id ? [...this.gathered.all(), ...this.remarks] : this.job.outputs()
    );
  }

  interrupt(): void {
    this.interrupted = true;
    if (this.id) {
      void this.watch.interrupt(this.id, INTERRUPT_DELAY);
    } else if (!this.sent) {
      this.early.resolve({ status: 'not-run' });
    }
  }

  onInput(listener: (waiting: boolean) => void): void {
    this.inputListeners.push(listener);
  }

  private async execute(): Promise<RunOutcome> {
    await this.job.ready;
    if (this.interrupted) {
      return { status: 'not-run' };
    }
    if (!this.watch.connection || this.watch.connection.status === 'dead') {
      return { status: 'kernel-lost', cause: 'died' };
    }
    this.watch.message.connect((_, message) => this.onMessage(message), this);
    this.watch.lost.connect((_, cause) => this.onLost(cause), this);
    this.sent = true;
    const succeeded = await this.job
      .send(outcome => this.early.resolve(outcome))
      .then(
        () => true,
        () => false
      );
    return this.id ? this.outcome() : { status: succeeded ? 'ok' : 'error' };
  }

  private async outcome(): Promise<RunOutcome> {
    const { status, ename } = await this.replied.promise;
    await this.idle.promise;
    if (ename === 'KeyboardInterrupt' && !this.interrupted) {
      await within(this.early.promise, SHUTDOWN_DELAY);
    }
    return { status: status === 'ok' ? 'ok' : 'error' };
  }

  private onMessage(message: KernelMessage.IMessage): void {
    const type = message.header.msg_type;
    if (!this.id && type === 'execute_request' && this.job.isOwn(message)) {
      this.id = message.header.msg_id;
      this.requested.resolve(message);
      if (this.interrupted) {
        this.interrupt();
      }
    } else if (this.input && KernelMessage.isInputReplyMsg(message)) {
      const { prompt, password } = this.input.content;
      const answer = 'value' in message.content ? message.content.value : '';
      // JupyterLab echoes a prompt with its answer.
      const text = `${prompt}${password ? TYPED_PASSWORD : answer}\n`;
      this.gathered.cell.add({ output_type: 'stream', name: 'stdout', text });
      this.setInput(undefined);
    } else if (this.id && parentOf(message).msg_id === this.id) {
      this.onAnswer(message);
    }
  }

  private onAnswer(message: KernelMessage.IMessage): void {
    this.gathered.add(message);
    if (KernelMessage.isInputRequestMsg(message)) {
      this.setInput(message);
    } else if (isAborted(message)) {
      void within(this.idle.promise, STATUS_DELAY).then(() =>
        this.early.resolve({ status: 'not-run' })
      );
    } else if (message.header.msg_type === 'execute_reply') {
      this.remarks = remarksIn(message.content).map(text => ({
        output_type: 'display_data',
        data: { 'text/plain': text }
      }));
      this.replied.resolve(
        reply.safeParse(message.content).data ?? { status: 'error' }
      );
    } else if (stateIn(message) === 'idle') {
      this.idle.resolve();
    }
  }

  private setInput(request: KernelMessage.IInputRequestMsg | undefined): void {
    if (request !== this.input) {
      this.input = request;
      this.inputListeners.forEach(listener => listener(request !== undefined));
    }
  }

  private onLost(cause: Loss): void {
    this.early.resolve({ status: 'kernel-lost', cause });
  }

  private onClosed(): void {
    this.early.resolve({ status: 'notebook-closed' });
  }
}
