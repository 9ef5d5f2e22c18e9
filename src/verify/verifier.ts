import { Observable } from '../base/observable';
import type { Ask, Effect } from './guard';
import { CellResult, CodeCell } from './report';
import { Subject } from './subject';
import { isMarked, pending } from './tags';

interface Running {
  stop: AbortController;
  end: Promise<readonly CellResult[]>;
}

/** One notebook's verification: the run in progress, or the last one's results. */
export class Verifier extends Observable {
  results: readonly CellResult[] | undefined;
  /** Whether the notebook is running once more, to see if its differences vary. */
  repeating = false;
  /** Whether the user is being invited to verify. */
  offered = false;
  /** The notebook's state that the results are of, until it changes. */
  private state: string | undefined;
  private active: Running | undefined;
  /** What the user has agreed to, and for which code. */
  private consent = { code: '', allowed: [] as Effect[] };
  private ask: Ask | undefined;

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

  /** For comparing images outside a verification. */
  get draw(): Subject['draw'] {
    return this.subject.draw;
  }

  cells(): CodeCell[] {
    return this.subject.cells();
  }

  /**
   * Resolves once the kernel is gone. Joins a run of the same notebook, and replaces one of an
   * older. Without `ask`, a run that needs consent ends and is offered to the user instead.
   */
  async run(ask?: Ask, signal?: AbortSignal): Promise<readonly CellResult[]> {
    while (this.active && (!this.current || this.active.stop.signal.aborted)) {
      this.stop();
      await this.active.end.catch(() => undefined);
    }
    signal?.throwIfAborted();
    this.ask = ask ?? this.ask;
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
        this.active = this.ask = undefined;
        this.repeating = false;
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
    const allowed = this.allowedFor(cells);
    const { Verification } = await import('./verification');
    const results = await new Verification({
      subject: this.subject,
      cells,
      allowed,
      ask: async effect => (this.ask ? this.ask(effect) : this.offerInstead()),
      signal,
      onProgress: (results, repeating) => {
        this.results = results;
        this.repeating = repeating;
        this.notify();
      }
    }).finish();
    // Closing the notebook stops the run.
    const texts = signal.aborted ? [] : await this.subject.staleText();
    const stale = texts.map((text): CellResult => ({
      ...text,
      tags: [],
      status: 'stale'
    }));
    // A run that has become an offer leaves no results.
    this.results &&= [...results, ...stale];
    return [...results, ...stale];
  }

  private allowedFor(cells: readonly CodeCell[]): Effect[] {
    const sources = cells
      .filter(cell => !isMarked(cell, 'skip'))
      .map(cell => cell.source)
      .filter(source => source.trim());
    const code = JSON.stringify([this.subject.kernelName(), sources]);
    if (code !== this.consent.code) {
      this.consent = { code, allowed: [] };
    }
    return this.consent.allowed;
  }

  private offerInstead(): false {
    this.results = this.state = undefined;
    this.offered = true;
    return false;
  }
}
