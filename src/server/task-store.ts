import { z } from 'zod';
import { LogConflict, MissingBlob, TaskStore } from '../task/store';
import { TaskSummary } from '../task/summary';
import { messageOf } from '../base/errors';
import { Translation } from '../base/translation';
import { Companion, CompanionError } from './companion';

const listing = z.array(
  z.object({
    id: z.string(),
    summary: z.unknown(),
    outdated: z.unknown().optional()
  })
);

/** Task logs in the companion. */
export class ServerTaskStore implements TaskStore {
  constructor(
    private readonly companion: Companion,
    private readonly trans: Translation
  ) {}

  list(): Promise<z.infer<typeof listing>> {
    return this.companion.json(listing, 'tasks');
  }

  read(id: string, from = 0): Promise<string[]> {
    return this.companion.json(z.array(z.string()), `tasks/${id}?from=${from}`);
  }

  async append(
    id: string,
    position: number,
    lines: string[],
    summary: TaskSummary
  ): Promise<void> {
    try {
      await this.companion.request(`tasks/${id}`, {
        method: 'POST',
        body: { position, lines, summary }
      });
    } catch (error) {
      throw error instanceof CompanionError && error.status === 409
        ? new LogConflict(error.message)
        : new Error(
            this.trans.__(
              'The task could not be stored (%1), so the agent has paused. Keep this page open, mend the cause and try again.',
              messageOf(error)
            )
          );
    }
  }

  async remove(id: string): Promise<void> {
    await this.companion.request(`tasks/${id}`, { method: 'DELETE' });
  }

  putBlob(id: string, text: string): Promise<string> {
    return this.companion.json(z.string(), `tasks/${id}/blobs`, {
      method: 'POST',
      body: { text }
    });
  }

  async getBlob(id: string, hash: string): Promise<string> {
    try {
      const path = `tasks/${id}/blobs/${encodeURIComponent(hash)}`;
      return await this.companion.json(z.string(), path);
    } catch (error) {
      throw error instanceof CompanionError && error.status === 404
        ? new MissingBlob(error.message)
        : error;
    }
  }
}
