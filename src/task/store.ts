import { TaskSummary } from './summary';

/** Another page has added to the log since this one read it. */
export class LogConflict extends Error {}

/** A value that a log refers to is no longer beside it. */
export class MissingBlob extends Error {}

/** Where logs are kept. */
export interface TaskStore {
  /**
   * Each task with its last summary, or with null where that has to be made again and is `outdated`.
   * `near` is a notebook whose tasks are wanted, which lets the store find those of an old version.
   */
  list(
    near?: string
  ): Promise<{ id: string; summary: unknown; outdated?: unknown }[]>;
  /** The whole lines of a log, from a position on. None, if there is no such log. */
  read(id: string, from?: number): Promise<string[]>;
  /** Throws a `LogConflict` unless the log has exactly `position` lines. */
  append(
    id: string,
    position: number,
    lines: string[],
    summary: TaskSummary
  ): Promise<void>;
  remove(id: string): Promise<void>;
  /** Stores a large value beside a log, and gives its hash. */
  putBlob(id: string, text: string): Promise<string>;
  getBlob(id: string, hash: string): Promise<string>;
}
