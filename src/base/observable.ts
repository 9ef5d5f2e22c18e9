/** State that views follow, in the form that React's `useSyncExternalStore` takes. */
export class Observable {
  private readonly listeners = new Set<() => void>();
  private changes = 0;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly version = (): number => this.changes;

  protected notify(): void {
    this.changes++;
    [...this.listeners].forEach(listener => listener());
  }
}
