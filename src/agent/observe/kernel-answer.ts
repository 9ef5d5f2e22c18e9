import { untilAborted } from '../../base/abort';
import { Kernel } from '../../notebook/kernel';

interface Asked<T> {
  kernel: Kernel;
  activity: number;
  answer: Promise<T>;
  stop?: AbortController;
}

/** What a kernel says to one question. It is not asked again until it may have run any code. */
export class KernelAnswer<T> {
  private last: Asked<T> | undefined;

  constructor(
    private readonly ask: (kernel: Kernel, signal: AbortSignal) => Promise<T>
  ) {}

  /** Takes over an answer that came with another, at the time when the kernel had this `activity`. */
  remember(kernel: Kernel, activity: number, answer: T): void {
    this.last = { kernel, activity, answer: Promise.resolve(answer) };
  }

  /** The answer, if it has been asked for since the kernel last ran any code. */
  known(kernel: Kernel): Promise<T> | undefined {
    return this.current(kernel)?.answer;
  }

  /** Callers share a request that is under way, and any of them can stop it. */
  async of(kernel: Kernel, signal: AbortSignal): Promise<T> {
    if (kernel.status !== 'idle') {
      return this.ask(kernel, signal);
    }
    const { answer, stop } = this.current(kernel) ?? this.askAnew(kernel);
    try {
      return await untilAborted(answer, signal);
    } catch (error) {
      stop?.abort();
      this.last = undefined;
      throw error;
    }
  }

  private current(kernel: Kernel): Asked<T> | undefined {
    const { last } = this;
    return last?.kernel === kernel && last.activity === kernel.activity
      ? last
      : undefined;
  }

  private askAnew(kernel: Kernel): Asked<T> {
    const { activity } = kernel;
    const stop = new AbortController();
    const answer = this.ask(kernel, stop.signal);
    return (this.last = { kernel, activity, answer, stop });
  }
}
