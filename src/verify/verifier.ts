import { Observable } from '../base/observable';
import { Draw } from './pixels';
import { CellResult, CodeCell } from './report';
import type { CleanKernel } from './run';
import { pending } from './tags';

/** A notebook, as far as verifying goes. */
export interface Subject {
  cells(): CodeCell[];
  /** Differs after any change to the cells, their runs or the choice of kernel. */
  state(): string;
  startKernel(): Promise<CleanKernel>;
  draw: Draw;
}

interface Running {
  stop: AbortController;
  end: Promise<readonly CellResult[]>;
}

/** One notebook's verification: the run in progress, or the last one's results. */
export class Verifier extends Observable {
  results: readonly CellResult[] | undefined;
  /** Whether the user is being invited to verify. */
  offered = false;
  /** The notebook's state that the results are of, until it changes. */
  private state: string | undefined;
  private active: Running | undefined;

  constructor(private readonly subject: Subject) {
    super();
  }

  get running(): boolean {
    return this.active !== undefined;
  }

  /** Whether the results are of the notebook as it is now. */
  get current(): boolean {
    return this.state !== undefined;
  }

  cells(): CodeCell[] {
    return this.subject.cells();
  }

  /** Resolves once the kernel is gone. Joins a run of the same notebook, and replaces one of an older. */
  async run(signal?: AbortSignal): Promise<readonly CellResult[]> {
    while (this.active && (!this.current || this.active.stop.signal.aborted)) {
      this.stop();
      await this.active.end.catch(() => undefined);
    }
    signal?.throwIfAborted();
    const { stop, end } = this.active ?? this.start();
    const abort = (): void => stop.abort();
    signal?.addEventListener('abort', abort);
    return end.finally(() => signal?.removeEventListener('abort', abort));
  }

  stop(): void {
    this.active?.stop.abort();
  }

  setOffered(offered: boolean): void {
    this.offered = offered;
    this.notify();
  }

  /** To be called whenever the notebook may have changed. */
  noticeChange(): void {
    if (this.current && this.state !== this.subject.state()) {
      this.state = undefined;
      this.notify();
    }
  }

  private start(): Running {
    const cells = this.cells();
    const stop = new AbortController();
    this.offered = false;
    this.results = cells.map(pending);
    this.state = this.subject.state();
    const end = this.verify(cells, stop.signal)
      .catch((error: unknown) => {
        this.results = this.state = undefined;
        throw error;
      })
      .finally(() => {
        this.active = undefined;
        this.notify();
      });
    const active = (this.active = { stop, end });
    this.notify();
    return active;
  }

  private async verify(
    cells: readonly CodeCell[],
    signal: AbortSignal
  ): Promise<readonly CellResult[]> {
    const { runCells } = await import('./run');
    const kernel = await this.subject.startKernel();
    const onResult = (index: number, result: CellResult): void => {
      this.results = this.results?.with(index, result);
      this.notify();
    };
    try {
      const { draw } = this.subject;
      await runCells(cells, { kernel, draw, signal, onResult });
    } finally {
      await kernel.shutDown();
    }
    return this.results ?? [];
  }
}
