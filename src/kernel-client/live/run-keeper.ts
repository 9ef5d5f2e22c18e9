import { sleep, within } from '../../base/abort';
import { Run } from '../../notebook/kernel';
import { Companion } from '../../server/companion';
import { PAST_THE_END, RunRecord, ServerRuns } from '../../server/kept-runs';
import { KernelWatch } from './kernel-watch';
import { LiveRun } from './live-run';

/** How long the server keeps a run that has ended here, so that its cell is saved and its result logged. */
const LINGER_MS = 10_000;

/** The server holds a kernel's latest messages anyway, so the request to keep them can wait until a quick step is over. */
const KEEP_AFTER_MS = 100;

/** Has the server keep the output of the agent's runs, for whoever follows them next. */
export class RunKeeper {
  readonly server: ServerRuns;
  private listenedTo: string | undefined;
  private followed: { request: string; run: Run } | undefined;

  constructor(
    private readonly watch: KernelWatch,
    path: () => string
  ) {
    const { serverSettings } = watch.session.specsManager;
    this.server = new ServerRuns(new Companion(serverSettings), path);
  }

  /** To be called well before a run. Nothing waits for it, since a run needs it only if this page goes. */
  prepare(): void {
    const id = this.watch.connection?.id;
    if (id && id !== this.listenedTo) {
      this.listenedTo = id;
      this.server.listen(id).catch(() => (this.listenedTo = undefined));
    }
  }

  keepable(run: LiveRun): Run {
    let keeping: Promise<void> | undefined;
    const keep = (label: string): Promise<void> =>
      (keeping ??= this.keep(run, label));
    return Object.assign(run, { keep });
  }

  /** The server's record, without its messages. */
  find(): Promise<RunRecord | null> {
    return this.server.read(PAST_THE_END);
  }

  /** The run that already follows a request here, or else the one that `start` makes. */
  follow(request: string, start: () => Run): Run {
    if (this.followed?.request !== request) {
      const run = start();
      this.followed = { request, run };
      void this.discardAfter(run, request);
    }
    return this.followed.run;
  }

  follows(request: string): boolean {
    return this.followed?.request === request;
  }

  private async keep(run: LiveRun, label: string): Promise<void> {
    const { header, content, metadata } = await run.request;
    const cellId =
      typeof metadata.cellId === 'string' ? metadata.cellId : undefined;
    const code = 'code' in content ? String(content.code) : '';
    const kernel = this.watch.connection?.id ?? '';
    this.follow(header.msg_id, () => run);
    await sleep(KEEP_AFTER_MS);
    await this.server.keep(kernel, header.msg_id, { label, code, cellId });
  }

  private async discardAfter(run: Run, request: string): Promise<void> {
    const { watch } = this;
    await run.done;
    // Closing the notebook also ends a run here, but not in the kernel.
    if (watch.session.isDisposed) {
      return;
    }
    const closed = watch.until(() => watch.session.isDisposed);
    await within(closed, LINGER_MS);
    // The next run has replaced the record.
    if (this.follows(request)) {
      await this.server.discard(request).catch(() => undefined);
    }
  }
}
