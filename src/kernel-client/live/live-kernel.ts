import type { INotebookMetadata } from '@jupyterlab/nbformat';
import { Kernel as Services } from '@jupyterlab/services';
import { untilAborted, within } from '../../base/abort';
import {
  Kernel,
  KernelStatus,
  KernelUnavailable,
  Run,
  RunOutcome,
  UNDO_HELPER
} from '../../notebook/kernel';
import { matchingKernel } from './kernel-choice';
import { languageOf } from './kernel-language';
import { KernelWatch } from './kernel-watch';
import { Job, LiveRun } from './live-run';
import { RunKeeper } from './run-keeper';
import { sendScratch } from './scratch';

/** How long an inspection waits for a kernel that is starting. */
const START_LIMIT = 20_000;
/** An abandoned helper is interrupted only if it is still at work after this long. */
const HELPER_GRACE = 1000;

const UNAVAILABLE: Record<Exclude<KernelStatus, 'idle'>, string> = {
  none: 'The notebook has no kernel, so code cannot run and there are no variables. Cells can still be read and edited. Ask the user to select a kernel.',
  dead: 'The kernel is dead and its variables are lost. Ask the user to select a kernel.',
  starting: 'The kernel is still starting or not connected. Try again shortly.',
  busy: 'The kernel is busy with other code, so it cannot be inspected until that ends.'
};

/** The kernel of an open notebook, whichever one its session has at the time. */
export class LiveKernel implements Kernel {
  readonly keeper: RunKeeper;

  constructor(
    readonly watch: KernelWatch,
    private readonly metadata: () => INotebookMetadata,
    path: () => string
  ) {
    this.keeper = new RunKeeper(watch, path);
  }

  get name(): string {
    const { hasNoKernel, kernelDisplayName } = this.watch.session;
    const stored = this.metadata().kernelspec?.display_name;
    return hasNoKernel ? (stored ?? '') : kernelDisplayName;
  }

  get language(): string {
    return languageOf(this.watch.session, this.metadata());
  }

  get status(): KernelStatus {
    const { connection, queue, session, wasBusy } = this.watch;
    if (session.isDisposed || session.isTerminating) {
      return 'none';
    }
    if (!connection) {
      return this.willStart() ? 'starting' : 'none';
    }
    if (connection.status === 'dead') {
      return 'dead';
    }
    if (queue.busy || wasBusy) {
      return 'busy';
    }
    return queue.answered && !session.isRestarting ? 'idle' : 'starting';
  }

  get activity(): number {
    return this.watch.activity;
  }

  get ranOnlyAgentCode(): boolean {
    return this.watch.queue.onlyAgentCode === true;
  }

  settled(signal: AbortSignal): Promise<void> {
    const settled = (): boolean =>
      this.status !== 'starting' && this.status !== 'busy';
    return untilAborted(this.watch.until(settled, signal), signal);
  }

  async whenFree(signal: AbortSignal): Promise<RunOutcome | undefined> {
    await untilAborted(this.started(), signal);
    this.keeper.prepare();
    if (this.status !== 'busy') {
      return undefined;
    }
    this.checkInput(this.connect({ evenIfBusy: true }));
    const { watch } = this;
    const { queue } = watch;
    const { failures } = queue;
    await this.settled(signal);
    if (watch.session.isDisposed) {
      return { status: 'notebook-closed' };
    }
    if (watch.queue !== queue) {
      return { status: 'kernel-lost', cause: watch.lastLoss };
    }
    return queue.failures > failures ? { status: 'not-run' } : undefined;
  }

  async call(
    helper: string,
    args: Record<string, unknown>,
    signal: AbortSignal
  ): Promise<unknown> {
    const { callHelper } = await import('../call-helper');
    await untilAborted(within(this.started(), START_LIMIT), signal);
    const connection = this.connect({ evenIfBusy: false });
    const { watch } = this;
    const over = new AbortController();
    this.keeper.prepare();
    watch.helperCalls++;
    const result = callHelper(
      connection,
      this.language,
      helper,
      args,
      watch.latestReply
    ).finally(() => watch.helperCalls--);
    try {
      return watch.passwords.mask(
        await untilAborted(
          Promise.race([this.hindered(over.signal), result]),
          signal
        )
      );
    } finally {
      over.abort();
      watch.activity += helper === UNDO_HELPER ? 1 : 0;
      if (signal.aborted && watch.helperCalls === 1) {
        watch.queue.helpers.forEach(
          id => void watch.interrupt(id, HELPER_GRACE)
        );
      }
    }
  }

  runScratch(code: string): Run {
    return this.run({
      send: async () =>
        sendScratch(this.connect({ evenIfBusy: true }), this.language, code),
      isOwn: ({ content }) => 'code' in content && content.code === code,
      outputs: () => []
    });
  }

  /** Starts a job as soon as the kernel has started. Throws if there is none to wait for. */
  run(job: Omit<Job, 'ready'>): Run {
    if (this.status !== 'starting') {
      this.checkInput(this.connect({ evenIfBusy: true }));
    }
    const isOwn: Job['isOwn'] = request => {
      const own = job.isOwn(request);
      if (own) {
        this.watch.queue.ofAgent.add(request.header.msg_id);
      }
      return own;
    };
    const ready = this.started();
    return this.keeper.keepable(
      new LiveRun(this.watch, { ...job, isOwn, ready })
    );
  }

  async restart(): Promise<void> {
    await this.started();
    this.connect({ evenIfBusy: true });
    const { session } = this.watch;
    await session.restartKernel();
    if (!session.isReady) {
      throw new KernelUnavailable(
        'The kernel could not be restarted. Ask the user to restart it.'
      );
    }
    await this.started();
  }

  /** Rejects if the kernel is lost, or other code gets in ahead of a helper's request. */
  private async hindered(signal: AbortSignal): Promise<never> {
    const { watch } = this;
    const { queue } = watch;
    const lost = (): boolean => watch.queue !== queue;
    await watch.until(
      () => lost() || (queue.runsOtherCode && queue.helpers.length > 0),
      signal
    );
    throw new KernelUnavailable(
      lost()
        ? 'The kernel has just stopped or restarted, and its variables are lost.'
        : UNAVAILABLE.busy
    );
  }

  private started(): Promise<void> {
    return this.watch.until(() => this.status !== 'starting');
  }

  private connect(options: {
    evenIfBusy: boolean;
  }): Services.IKernelConnection {
    const { status } = this;
    if (status !== 'idle' && !(status === 'busy' && options.evenIfBusy)) {
      throw new KernelUnavailable(UNAVAILABLE[status]);
    }
    if (!this.watch.connection) {
      throw new KernelUnavailable(UNAVAILABLE.none);
    }
    return this.watch.connection;
  }

  /** JupyterLab answers a run with a dialog while a prompt is open, or was when its kernel died. */
  private checkInput(connection: Services.IKernelConnection): void {
    if (this.status === 'idle') {
      connection.removeInputGuard();
    } else if (this.watch.session.pendingInput) {
      throw new KernelUnavailable(
        'A cell is waiting for the user to type at its prompt. Nothing else can run until they do.'
      );
    }
  }

  /** A session also calls itself initializing when no installed kernel suits the notebook. */
  private willStart(): boolean {
    const { hasNoKernel, kernelDisplayStatus, specsManager } =
      this.watch.session;
    return (
      kernelDisplayStatus === 'initializing' &&
      (!hasNoKernel ||
        matchingKernel(this.metadata(), specsManager.specs) !== undefined)
    );
  }
}
