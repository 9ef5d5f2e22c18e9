import { PathExt } from '@jupyterlab/coreutils';
import { z } from 'zod';
import { Refusal } from '../base/errors';
import {
  excerpt,
  Excerpt,
  Files,
  FileWrite,
  findings,
  Findings,
  listing,
  Listing,
  resolvedPath,
  ResolvedPath,
  staleFile,
  withUnixLineEnds
} from '../workspace/files';
import { Image } from '../notebook/output';
import { Companion } from './companion';
import { asRefusal } from './refusals';

const image = z.object({ mimeType: z.string(), base64: z.string() });
const detected = z.object({ encoding: z.string().nullable() });
const written = z.union([
  z.object({ done: z.literal(true) }),
  z.object({ done: z.literal(false), now: z.string().nullable() })
]);

/** A document that is open in an editor. */
export interface OpenDocument {
  readonly path: string;
  readonly hasUnsavedEdits: boolean;
  /** Whether it is newer than its file. */
  readonly isAhead: boolean;
  readonly text: string;
  /** What a search looks at. */
  readonly sources: string;
  replace(before: string, after: string): Promise<void>;
}

/** Files through the companion, which guards every path, and through the documents that are open. */
export class ServerFiles implements Files {
  constructor(
    private readonly companion: Companion,
    /** Without the name of a drive. */
    private readonly notebookPath: () => string,
    private readonly openDocuments: () => OpenDocument[]
  ) {}

  resolve(path: string): Promise<ResolvedPath> {
    return this.ask(resolvedPath, 'resolve', {
      path,
      notebook: this.notebookPath()
    });
  }

  async read(path: string): Promise<string> {
    const open = await this.findOpen(path);
    return open?.isAhead ? open.text : this.ask(z.string(), 'text', { path });
  }

  readFrom(path: string, first: number): Promise<Excerpt> {
    return this.ask(excerpt, 'lines', { path, first });
  }

  async encodingOf(base64: string): Promise<string | null> {
    return (await this.ask(detected, 'encoding', { base64 })).encoding;
  }

  readImage(path: string): Promise<Image> {
    return this.ask(image, 'image', { path });
  }

  list(folder = PathExt.dirname(this.notebookPath())): Promise<Listing> {
    return this.ask(listing, 'list', { path: folder });
  }

  search(
    path: string,
    pattern: string,
    signal: AbortSignal
  ): Promise<Findings> {
    const unsaved = Object.fromEntries(
      this.openDocuments()
        .filter(file => file.isAhead)
        .map(file => [file.path, file.sources])
    );
    const body = { path, pattern, unsaved, notebook: this.notebookPath() };
    return this.ask(findings, 'search', body, signal);
  }

  async write({ path, before, after }: FileWrite): Promise<void> {
    const open = await this.findOpen(path);
    if (open && before !== null && after !== null) {
      return open.replace(withUnixLineEnds(before), withUnixLineEnds(after));
    }
    if (open?.hasUnsavedEdits) {
      throw new Refusal(
        `${path} is open with unsaved edits. Ask the user to save or close it.`
      );
    }
    const result = await this.ask(written, 'write', { path, before, after });
    if (!result.done) {
      throw staleFile(path, result.now);
    }
  }

  /** The companion vouches for the path, and tells which document leads to it, perhaps through a link. */
  private async findOpen(path: string): Promise<OpenDocument | undefined> {
    const files = this.openDocuments();
    const among = files.map(file => file.path);
    const same = await this.ask(z.array(z.string()), 'same', { path, among });
    const candidates = files.filter(file => same.includes(file.path));
    return candidates.find(file => file.isAhead) ?? candidates[0];
  }

  private ask<T>(
    schema: z.ZodType<T>,
    action: string,
    body: object,
    signal?: AbortSignal
  ): Promise<T> {
    return this.companion
      .json(schema, `files/${action}`, { method: 'POST', body, signal })
      .catch(asRefusal);
  }
}
