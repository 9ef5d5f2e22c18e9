import { Translation } from '../../base/translation';
import { Claim, Release } from '../../notebook/leases';
import { LeftRuns } from '../calls/left-runs';
import { Host } from '../host';
import { Task } from '../task';

/** What others can ask of a driver. */
interface Requests {
  /** False if it is too early, and is to be asked again on the next change. */
  stop(): boolean;
  /** It is called again on each change, until the driver has let go. */
  handOver(heir: Claim): void;
}

export function drivenBy({ host }: Claim, trans: Translation): string {
  return {
    page: trans.__('This task is running in another browser tab.'),
    command: trans.__('The sidecell command is working in this notebook.'),
    background: trans.__('This task is running in the background.')
  }[host];
}

/** A conversation's right to drive. It lasts through a turn, and while code that a turn left is running. */
export class TaskLease {
  private release: Release | undefined;
  private users = 0;
  private leaving: Promise<void> = Promise.resolve();
  private stopAsked = false;

  constructor(
    private readonly root: Task,
    private readonly host: Host,
    private readonly left: LeftRuns,
    private readonly requests: Requests
  ) {
    left.subscribe(() => this.releaseIfUnused());
  }

  get held(): boolean {
    return this.release !== undefined;
  }

  /** Throws if another page or process is driving. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    await this.leaving;
    this.users++;
    try {
      await this.take();
      return await work();
    } finally {
      this.users--;
      this.releaseIfUnused();
    }
  }

  /** Asks the driver to let go, and takes the lease for the next `during` once it has. */
  async takeOver(signal: AbortSignal): Promise<void> {
    const { leases, trans } = this.host;
    await this.leaving;
    const place = await leases.take(this.path, 'take-over');
    if (typeof place !== 'function') {
      throw new Error(drivenBy(place, trans));
    }
    try {
      await leases.until(() => !leases.other(this.path, 'drive'), signal);
      await this.take();
    } finally {
      place();
    }
  }

  private get path(): string {
    return this.root.workspace.path;
  }

  private async take(): Promise<void> {
    const { leases, trans } = this.host;
    const got = this.release
      ? (leases.other(this.path, 'drive') ?? this.release)
      : await leases.take(this.path, 'drive', this.root.id);
    if (typeof got !== 'function') {
      throw new Error(drivenBy(got, trans));
    }
    if (!this.release) {
      const heed = (): void => this.heed();
      const ends = [leases.subscribe(heed), this.root.subscribe(heed), got];
      this.release = () => ends.forEach(end => end());
      this.root.mute(false);
    }
  }

  private heed(): void {
    const { leases } = this.host;
    const heir = leases.other(this.path, 'take-over');
    const asked = leases.other(this.path, 'stop') !== undefined;
    const isNew = asked && !this.stopAsked;
    // Stopping notifies, which leads back here.
    this.stopAsked = asked;
    if (isNew) {
      this.stopAsked = this.requests.stop();
    } else if (heir) {
      this.requests.handOver(heir);
    }
  }

  private releaseIfUnused(): void {
    const { release } = this;
    if (!release || this.users > 0 || this.left.running) {
      return;
    }
    this.release = undefined;
    this.stopAsked = false;
    if (this.host.leases.other(this.path, 'take-over')) {
      this.leaving = this.storeEverything().finally(release);
    } else {
      release();
    }
  }

  /** What fails here is as after a crash: the next driver finds the last state that was stored. */
  private async storeEverything(): Promise<void> {
    const { host, root } = this;
    await Promise.allSettled([
      ...root.tree.map(task => task.log.saved()),
      host.syncFile?.(this.path)
    ]);
    root.mute(true);
  }
}
