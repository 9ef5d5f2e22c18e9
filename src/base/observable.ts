import { untilAborted } from './abort';

/** State that views follow, in the form that React's `useSyncExternalStore` takes. */
export class Observable {
  private readonly listeners = new Set<() => void>();
  private changes = 0;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly version = (): number => this.changes;

  /** Resolves as soon as `condition` holds. */
  async until(
    condition: () => boolean,
    signal = new AbortController().signal
  ): Promise<void> {
    let unsubscribe = (): void => undefined;
    const met = new Promise<void>(resolve => {
      const check = (): void => void (condition() && resolve());
      unsubscribe = this.subscribe(check);
      check();
    });
    await untilAborted(met, signal).finally(unsubscribe);
  }

  protected notify(): void {
    this.changes++;
    [...this.listeners].forEach(listener => listener());
  }
}
