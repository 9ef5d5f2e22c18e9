import * as z from 'zod/mini';
import { Observable } from '../base/observable';

/**
 * - `open`: has the notebook open. Any number of holders may.
 * - `drive`: runs a turn or an undo in it. One holder may.
 * - `save`: is writing its file. One holder may.
 * - `take-over`: asks the driver to hand its turn over, and is the next to drive.
 * - `call`: has an outside agent's call waiting in the companion.
 * - `look`: only wants to know the others' claims.
 * - `stop`: asks the driver to stop.
 */
const kind = z.enum([
  'open',
  'drive',
  'save',
  'take-over',
  'call',
  'look',
  'stop'
]);
export type ClaimKind = z.infer<typeof kind>;

export const HOST_KINDS = ['page', 'command', 'background'] as const;
const host = z.enum(HOST_KINDS);
export type HostKind = z.infer<typeof host>;

export const claim = z.object({
  notebook: z.string(),
  kind,
  holder: z.string(),
  host,
  /** The task that a driver is running. */
  task: z.nullish(z.string())
});
export type Claim = z.infer<typeof claim>;

export type Wish = Pick<Claim, 'notebook' | 'kind' | 'task'>;
export type Release = () => void;

/** One page's or process's claims on notebooks. It notifies when anyone's claims on them change. */
export abstract class Leases extends Observable {
  protected wishes: readonly Wish[] = [];
  private granted: readonly Claim[] = [];

  constructor(readonly holder: string) {
    super();
  }

  /** The notebooks on which this holder has a claim. */
  get notebooks(): string[] {
    return [...new Set(this.granted.map(it => it.notebook))];
  }

  /** Everyone's claims of a kind, oldest first. They are known only while this holder has one there. */
  claims(notebook: string, kind: ClaimKind): Claim[] {
    return this.granted.filter(
      it => it.notebook === notebook && it.kind === kind
    );
  }

  /** The oldest claim of a kind that another holder has. */
  other(notebook: string, kind: ClaimKind): Claim | undefined {
    return this.claims(notebook, kind).find(it => it.holder !== this.holder);
  }

  /** The claim of another holder that is running a task there. */
  driver(notebook: string): Claim | undefined {
    return this.claims(notebook, 'drive').find(
      it => it.task && it.holder !== this.holder
    );
  }

  /** The same by the server's word, also for a notebook on which this holder has no claim. */
  async driverNow(notebook: string): Promise<Claim | undefined> {
    const { release, answered } = this.add({ notebook, kind: 'look' });
    return answered.then(() => this.driver(notebook)).finally(release);
  }

  /** Makes a claim that is never refused, without waiting for the server. */
  announce(notebook: string, kind: 'open' | 'stop'): Release {
    const { release, answered } = this.add({ notebook, kind });
    answered.catch(() => undefined);
    return release;
  }

  /** Makes a claim. Resolves with the claim that stands in its way, if it is refused. */
  async take(
    notebook: string,
    kind: ClaimKind,
    task?: string
  ): Promise<Release | Claim> {
    const { release, answered } = this.add({ notebook, kind, task });
    await answered.catch((error: unknown) => {
      release();
      throw error;
    });
    if (this.claims(notebook, kind).some(it => it.holder === this.holder)) {
      return release;
    }
    const rival =
      this.other(notebook, kind) ?? this.other(notebook, 'take-over');
    release();
    return rival ?? this.take(notebook, kind, task);
  }

  /** Does some work on a notebook's file as soon as nobody else is writing it. */
  async whileSaving(
    notebook: string,
    work: () => Promise<void>
  ): Promise<void> {
    const got = await this.take(notebook, 'save');
    if (typeof got === 'function') {
      return work().finally(got);
    }
    await this.until(() => !this.other(notebook, 'save'));
    return this.whileSaving(notebook, work);
  }

  /** Makes this holder's claims follow a notebook to its new path. */
  move(from: string, to: string): void {
    this.wishes
      .filter(wish => wish.notebook === from)
      .forEach(wish => (wish.notebook = to));
    this.declare().catch(() => undefined);
  }

  /** Sends all of `wishes`, and resolves once `receive` has had the answer. */
  protected abstract declare(): Promise<void>;

  protected receive(granted: readonly Claim[]): void {
    this.granted = granted;
    this.notify();
  }

  private add(wish: Wish): { release: Release; answered: Promise<void> } {
    this.wishes = [...this.wishes, wish];
    const release = (): void => {
      this.wishes = this.wishes.filter(it => it !== wish);
      this.declare().catch(() => undefined);
    };
    return { release, answered: this.declare() };
  }
}
