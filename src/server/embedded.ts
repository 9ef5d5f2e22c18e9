import { z } from 'zod';
import { messageOf } from '../base/errors';
import { Observable } from '../base/observable';
import { Companion } from './companion';

/** The address by which a profile names the embedded model. Only the companion can reach it. */
export const EMBEDDED_URL = 'http://embedded.localhost/v1';

const POLL_MS = 500;

const step = z.object({
  name: z.enum(['preparing', 'program', 'model', 'checking', 'starting']),
  /** In bytes, while downloading. */
  done: z.number(),
  total: z.number()
});
export type SetupStep = z.infer<typeof step>;

const status = z.object({
  /** The default model, as people and as a profile call it. */
  name: z.string(),
  model: z.string(),
  /** Its bytes that are on disk, and the bytes still to download, with llama.cpp's. */
  onDisk: z.number(),
  missing: z.number(),
  /** Why this machine cannot have the default model. */
  obstacle: z.string().nullable(),
  /** The set-up that is under way. */
  step: step.nullable(),
  /** How the last set-up ended: with a failure, or with a model that is ready. */
  failure: z.string().nullable(),
  ready: z.string().nullable()
});
export type EmbeddedStatus = z.infer<typeof status>;

/** Follows and steers the set-up of the embedded model, which the companion carries out. */
export class EmbeddedSetup extends Observable {
  /** Null until it is known, and where an administrator has switched the model off. */
  status: EmbeddedStatus | null = null;
  /** Why the last request failed. */
  problem: string | undefined;
  private onReady: ((model: string) => void) | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private latest = Promise.resolve(true);

  constructor(private readonly companion: Companion) {
    super();
  }

  /** Calls `onReady` when a set-up that it has seen under way succeeds. Returns a way to stop. */
  watch(onReady: (model: string) => void): () => void {
    this.onReady = onReady;
    void this.send('GET');
    return () => {
      this.onReady = undefined;
      clearTimeout(this.timer);
    };
  }

  /** Sets up a model file on the server, or else the default model. */
  begin(file?: string): void {
    void this.send('POST', 'embedded', { file });
  }

  cancel(): void {
    void this.send('DELETE');
  }

  /** Resolves with whether that worked. */
  removeDownload(): Promise<boolean> {
    return this.send('DELETE', 'embedded/download');
  }

  private send(
    method: 'GET' | 'POST' | 'DELETE',
    route = 'embedded',
    body?: object
  ): Promise<boolean> {
    // In turn, so that an older answer cannot overwrite a newer one.
    this.latest = this.latest.then(async () => {
      try {
        const options = { method, body };
        this.take(await this.companion.json(status.nullable(), route, options));
      } catch (error) {
        this.problem = messageOf(error);
      }
      this.pollWhileBusy();
      this.notify();
      return !this.problem;
    });
    return this.latest;
  }

  private take(next: EmbeddedStatus | null): void {
    const wasBusy = !!this.status?.step;
    this.status = next;
    this.problem = undefined;
    if (wasBusy && next?.ready) {
      this.onReady?.(next.ready);
    }
  }

  private pollWhileBusy(): void {
    clearTimeout(this.timer);
    if (this.onReady && this.status?.step) {
      this.timer = setTimeout(() => void this.send('GET'), POLL_MS);
    }
  }
}
