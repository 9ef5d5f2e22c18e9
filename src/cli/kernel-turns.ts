import { CleanKernel } from '../verify/subject';

/**
 * Lets only so many clean kernels run cells at a time. Another may start up meanwhile, and one
 * that is done shuts down meanwhile, which for a small notebook is most of the time.
 */
export class KernelTurns {
  private readonly waiting: (() => void)[] = [];

  constructor(private free: number) {}

  /** Resolves when it is the kernel's turn, which lasts until its shutdown begins. */
  async take(kernel: CleanKernel): Promise<CleanKernel> {
    if (this.free > 0) {
      this.free--;
    } else {
      await new Promise<void>(resolve => this.waiting.push(resolve));
    }
    return {
      call: kernel.call,
      execute: (code, listener) => kernel.execute(code, listener),
      shutDown: () => {
        this.passOn();
        return kernel.shutDown();
      }
    };
  }

  private passOn(): void {
    const next = this.waiting.shift();
    if (next) {
      next();
    } else {
      this.free++;
    }
  }
}
