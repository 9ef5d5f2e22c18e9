import { z } from 'zod';
import { cutMiddle } from '../base/budget';
import { FileChange } from '../notebook/change';
import { Refusal } from '../base/errors';
import { Image } from '../notebook/output';

/** Bytes up to which a text file is read whole, and so can be edited. The companion has the same limit. */
export const WHOLE_FILE_LIMIT = 2 * 1024 * 1024;

const STALE_TEXT_TOKENS = 1000;

export const resolvedPath = z.object({
  /** From the server root, with links resolved. */
  path: z.string(),
  /** From the notebook's folder, as code and the model would write it. */
  relative: z.string(),
  /** On the server's machine. */
  absolute: z.string(),
  kind: z.enum(['file', 'folder', 'missing']),
  /** In bytes; 0 unless it is a file. */
  size: z.number(),
  /** Whether it configures Sidecell, so that a write always needs the user. */
  protected: z.boolean(),
  /** Whether it is a part of the notebook's project that may be read without asking. */
  inProject: z.boolean()
});
export type ResolvedPath = z.infer<typeof resolvedPath>;

export const excerpt = z.object({
  lines: z.array(z.string()),
  /** Whether the file goes on after these lines. */
  more: z.boolean(),
  /** As Python names it. */
  encoding: z.string()
});
export type Excerpt = z.infer<typeof excerpt>;

export const listing = z.object({
  /** Shallow ones first. Paths are from the listed folder, and a folder has no size. */
  entries: z.array(z.object({ path: z.string(), size: z.number().nullable() })),
  complete: z.boolean()
});
export type Listing = z.infer<typeof listing>;

export const findings = z.object({
  matches: z.array(
    z.object({
      /** From the folder that was searched; empty if one file was. */
      path: z.string(),
      /** In a notebook: the cell's position from 1, and its id if it has a stored one. */
      cell: z.object({ position: z.number(), id: z.string() }).optional(),
      line: z.number(),
      text: z.string()
    })
  ),
  /** The limit that ended the search early. */
  cut: z.enum(['matches', 'time']).optional(),
  /** Files that could not be read, from the folder that was searched. */
  unread: z.array(z.string()),
  /** Files that were left out because reading them needs the user, from the same folder. */
  withheld: z.array(z.string())
});
export type Findings = z.infer<typeof findings>;

/** A change or its inverse: without `after`, the file is removed. */
export type FileWrite = Omit<FileChange, 'after'> & { after: string | null };

/**
 * Files under the server root. Every method throws a `Refusal` for a path that tools may not touch.
 * All but `resolve` take paths from the server root. Text has "\n" line ends and no BOM, whatever
 * the file has, and includes what is unsaved in an open document.
 */
export interface Files {
  /** Resolves a path as the model gave it, relative to the notebook's folder. */
  resolve(path: string): Promise<ResolvedPath>;
  /** The whole of a notebook, or of a text file within `WHOLE_FILE_LIMIT`. */
  read(path: string): Promise<string>;
  /** Some of a text file of any size, from line `first` (counted from 1). */
  readFrom(path: string, first: number): Promise<Excerpt>;
  /** The encoding of some bytes as Python names it, or null if they are not text. */
  encodingOf(base64: string): Promise<string | null>;
  readImage(path: string): Promise<Image>;
  /** By default the notebook's folder. */
  list(folder?: string): Promise<Listing>;
  /** The lines of files and of notebooks' cells that match a Python regular expression. */
  search(path: string, pattern: string, signal: AbortSignal): Promise<Findings>;
  /** Applies the change, or refuses if the file no longer holds `before`. */
  write(change: FileWrite): Promise<void>;
}

export function isNotebook(path: string): boolean {
  return path.toLowerCase().endsWith('.ipynb');
}

export function withUnixLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** A text as `Files` gives it back once it has been written. */
export function asRead(text: string): string {
  return withUnixLineEnds(text).replace(/^\ufeff/, '');
}

/** The refusal of a write that was built on other text than the file holds `now`. */
export function staleFile(path: string, now: string | null): Refusal {
  return new Refusal(
    now === null
      ? `${path} has been removed since you read it, so nothing was written.`
      : `${path} has changed since you read it, so nothing was written. Read it again with read_file, and keep the change that was made. It now holds:\n${cutMiddle(now, STALE_TEXT_TOKENS)}`
  );
}
