import { PathExt } from '@jupyterlab/coreutils';
import { z } from 'zod';
import { Rebase, rebaseLine } from '../task/rebase';
import { LogConflict, MissingBlob, TaskStore } from '../task/store';
import { TaskSummary } from '../task/summary';
import { messageOf } from '../base/errors';
import { Translation } from '../base/translation';
import { rebaseSavedCells } from '../undo/saved-cells';
import { Companion, CompanionError } from './companion';

const listing = z.array(
  z.object({
    id: z.string(),
    summary: z.unknown(),
    outdated: z.unknown().optional()
  })
);

const roots = z.object({ task: z.string(), server: z.string() }).nullable();

/** Task logs in the companion. To the rest of Sidecell, all their paths are from this server's root. */
export class ServerTaskStore implements TaskStore {
  /** For each task that has been read. Null for one that was begun in this root. */
  private readonly rebases = new Map<
    string,
    { toServer: Rebase; toTask: Rebase } | null
  >();

  constructor(
    private readonly companion: Companion,
    private readonly trans: Translation
  ) {}

  list(near = ''): Promise<z.infer<typeof listing>> {
    return this.companion.json(
      listing,
      `tasks?near=${encodeURIComponent(near)}`
    );
  }

  async read(id: string, from = 0): Promise<string[]> {
    const [lines] = await Promise.all([
      this.companion.json(z.array(z.string()), `tasks/${id}?from=${from}`),
      this.learnRoots(id)
    ]);
    const { toServer } = this.rebases.get(id) ?? {};
    return toServer ? lines.map(line => rebaseLine(line, toServer)) : lines;
  }

  async append(
    id: string,
    position: number,
    lines: string[],
    summary: TaskSummary
  ): Promise<void> {
    const { toTask } = this.rebases.get(id) ?? {};
    const content = toTask
      ? {
          lines: lines.map(line => rebaseLine(line, toTask)),
          summary: { ...summary, notebook: toTask(summary.notebook) }
        }
      : { lines, summary };
    try {
      await this.companion.request(`tasks/${id}`, {
        method: 'POST',
        body: { position, ...content }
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
    const { toTask } = this.rebases.get(id) ?? {};
    return this.companion.json(z.string(), `tasks/${id}/blobs`, {
      method: 'POST',
      body: { text: toTask ? rebaseSavedCells(text, toTask) : text }
    });
  }

  async getBlob(id: string, hash: string): Promise<string> {
    try {
      const path = `tasks/${id}/blobs/${encodeURIComponent(hash)}`;
      const text = await this.companion.json(z.string(), path);
      const { toServer } = this.rebases.get(id) ?? {};
      return toServer ? rebaseSavedCells(text, toServer) : text;
    } catch (error) {
      throw error instanceof CompanionError && error.status === 404
        ? new MissingBlob(error.message)
        : error;
    }
  }

  private async learnRoots(id: string): Promise<void> {
    if (!this.rebases.has(id)) {
      const both = await this.companion.json(roots, `tasks/${id}/roots`);
      this.rebases.set(
        id,
        both && {
          toServer: between(both.task, both.server),
          toTask: between(both.server, both.task)
        }
      );
    }
  }
}

/** The leading slash makes a root on Windows absolute too. */
function between(from: string, to: string): Rebase {
  return path => PathExt.relative(`/${to}`, `/${from}/${path}`);
}
