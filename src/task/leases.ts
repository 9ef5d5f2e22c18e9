import * as z from 'zod/mini';
import { untilAborted } from '../base/abort';
import { Observable } from '../base/observable';

/**
 * - `open`: has the notebook open. Any number of holders may.
 * - `drive`: runs a turn or an undo in it. One holder may.
 * - `save`: is writing its file. One holder may.
 * - `take-over`: asks the driver to hand its turn over, and is the next to drive.
 * - `call`: has an outside agent's call waiting in the companion.
 * - `stop`: asks the driver to stop.
 */
const kind = z.enum(['open', 'drive', 'save', 'take-over', 'call', 'stop']);
export type ClaimKind = z.infer<typeof kind>;

const host = z.enum(['page', 'command', 'background']);
export type HostKind = z.infer<typeof host>;

export const claim = z.object({
  notebook: z.string(),
  kind,
  holder: z.string(),
  host
});
export type Claim = z.infer<typeof claim>;

export type Wish = Pick<Claim, 'notebook' | 'kind'>;
export type Release = () => void;

/** One page's or process's claims on notebooks. It notifies when anyone's claims on them change. */
export abstract class Leases extends Observable {
  protected wishes: readonly Wish[] = [];
  private granted: readonly Claim[] = [];

  constructor(readonly holder: string) {
    super();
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

  /** Makes a claim that is never refused, without waiting for the server. */
  announce(notebook: string, kind: 'open' | 'stop'): Release {
    const { release, answered } = this.add({ notebook, kind });
    answered.catch(() => undefined);
    return release;
  }

  /** Makes a claim. Resolves with the claim that stands in its way, if it is refused. */
  async take(notebook: string, kind: ClaimKind): Promise<Release | Claim> {
    const { release, answered } = this.add({ notebook, kind });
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
    return rival ?? this.take(notebook, kind);
  }

  /** Resolves as soon as `condition` holds. */
  async until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    let unsubscribe = (): void => undefined;
    const met = new Promise<void>(resolve => {
      const check = (): void => void (condition() && resolve());
      unsubscribe = this.subscribe(check);
      check();
    });
    await untilAborted(met, signal).finally(unsubscribe);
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
