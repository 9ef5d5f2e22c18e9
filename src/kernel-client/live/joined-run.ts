import { sleep, within } from '../../base/abort';
import { Collector } from '../../notebook/collector';
import { Run, RunOutcome } from '../../notebook/kernel';
import { Output } from '../../notebook/output';
import { RunRecord, ServerRuns } from '../../server/kept-runs';
import { KernelWatch } from './kernel-watch';

const POLL_MS = 1000;
/** The server hears of a run's end at about the same time as this connection. */
const LAST_POLL_MS = 50;

const GAP = {
  type: 'stream',
  content: {
    name: 'stderr',
    text: '\n[Some output was dropped here, because there was too much to keep.]\n'
  }
};

/** A run that another page or process has sent, followed through the server's record of it. */
export class JoinedRun implements Run {
  readonly done: Promise<RunOutcome>;
  readonly gathered = new Collector();
  executionCount: number | null = null;
  private read = 0;
  private began = false;
  private failed = false;

  constructor(
    private readonly record: RunRecord,
    private readonly server: ServerRuns,
    private readonly watch: KernelWatch,
    /** Called when there is new output. */
    private readonly grew: () => void
  ) {
    this.done = this.follow();
    if (!record.end) {
      void watch.adopt(record.request, this.done);
    }
  }

  outputs(): Output[] {
    return this.watch.shown(this.gathered.all());
  }

  interrupt(): void {
    void this.watch.interrupt(this.record.request, 0);
  }

  /** A kernel sends a prompt only to the connection that sent the code. */
  onInput(): void {}

  keep(): Promise<void> {
    return Promise.resolve();
  }

  private async follow(): Promise<RunOutcome> {
    const { record, watch } = this;
    while (!watch.session.isDisposed) {
      // The server may be out of reach for a while.
      const news = await this.server.read(this.read).catch(() => undefined);
      if (news !== undefined && news?.request !== record.request) {
        break;
      }
      const outcome = news && this.take(news);
      if (outcome) {
        return outcome;
      }
      await this.pause();
    }
    return { status: 'notebook-closed' };
  }

  /** Waits until the next look is due, which is sooner if the kernel says that it is done. */
  private async pause(): Promise<void> {
    const { record, watch } = this;
    const runs = (): boolean => watch.queue.has(record.request);
    const ran = runs();
    const over = new AbortController();
    await within(
      watch.until(() => ran && !runs(), over.signal),
      POLL_MS
    );
    over.abort();
    await sleep(LAST_POLL_MS);
  }

  private take({ count, end, messages }: RunRecord): RunOutcome | undefined {
    this.read = count;
    for (const { type, content } of messages.map(it => it ?? GAP)) {
      this.gathered.add({ header: { msg_type: type }, content });
      this.failed ||= type === 'error';
      this.began ||=
        'execution_state' in content && content.execution_state === 'busy';
      if (type === 'execute_input' && 'execution_count' in content) {
        this.executionCount = Number(content.execution_count);
      }
    }
    if (messages.length > 0) {
      this.grew();
    }
    if (end !== 'idle') {
      return end ? { status: 'kernel-lost', cause: end } : undefined;
    }
    const dropped = this.began && this.executionCount === null;
    return { status: dropped ? 'not-run' : this.failed ? 'error' : 'ok' };
  }
}
