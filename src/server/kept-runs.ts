import * as z from 'zod/mini';
import { Companion } from './companion';

const sent = z.object({
  label: z.string(),
  code: z.string(),
  cellId: z.optional(z.string())
});
export type Sent = z.infer<typeof sent>;

const runRecord = z.object({
  request: z.string(),
  sent,
  /** Either "idle", or what became of the kernel. */
  end: z.nullable(z.enum(['idle', 'died', 'restarted', 'shut down'])),
  /** How many messages there have been. */
  count: z.number(),
  /** A null stands for messages that were dropped at the limit. */
  messages: z.array(
    z.nullable(z.object({ type: z.string(), content: z.looseObject({}) }))
  )
});
export type RunRecord = z.infer<typeof runRecord>;

/** Reading from here on gives no messages. */
export const PAST_THE_END = Number.MAX_SAFE_INTEGER;

/** The companion's record of the agent's latest run in one notebook. */
export class ServerRuns {
  constructor(
    private readonly companion: Companion,
    private readonly path: () => string
  ) {}

  /** Has the companion listen to a kernel, so that it misses nothing of a later run. */
  async listen(kernel: string): Promise<void> {
    const body = { kernel };
    await this.companion.request('runs/kernel', { method: 'PUT', body });
  }

  async keep(kernel: string, request: string, sent: Sent): Promise<void> {
    const body = { kernel, request, sent };
    await this.companion.request(this.route({}), { method: 'PUT', body });
  }

  /** With the messages that follow the first `after`. */
  read(after: number): Promise<RunRecord | null> {
    const route = this.route({ after: String(after) });
    return this.companion.json(z.nullable(runRecord), route);
  }

  async discard(request: string): Promise<void> {
    await this.companion.request(this.route({ request }), { method: 'DELETE' });
  }

  private route(query: Record<string, string>): string {
    const all = new URLSearchParams({ notebook: this.path(), ...query });
    return `runs?${all.toString()}`;
  }
}
