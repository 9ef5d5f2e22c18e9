/**
 * Does some work once the requests for it have paused. Lumino's `Debouncer` makes a timer and
 * several promises for each request, which shows when Run All makes thousands of them.
 */
export class AfterPause {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private lastRequest = 0;

  constructor(
    private readonly work: () => void,
    private readonly pauseMs: number
  ) {}

  readonly request = (): void => {
    this.lastRequest = performance.now();
    this.timer ??= setTimeout(this.check, this.pauseMs);
  };

  /** Drops the work that is waiting. */
  cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private readonly check = (): void => {
    const left = this.lastRequest + this.pauseMs - performance.now();
    this.timer = left > 0 ? setTimeout(this.check, left) : undefined;
    if (left <= 0) {
      this.work();
    }
  };
}
