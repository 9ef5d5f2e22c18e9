import { posix } from 'path';
import { Refusal } from '../../base/errors';
import {
  Excerpt,
  Files,
  FileWrite,
  Findings,
  Listing,
  ResolvedPath,
  staleFile,
  withUnixLineEnds
} from '../files';
import { Image } from '../../notebook/output';

const ROOT = '/root-dir';
const EXCERPT_LINES = 1000;
const HIDDEN = /(^|\/)\.(?!jupyter|roo)/;
const PROTECTED = /(^|\/)(\.jupyter\/|\.roo|AGENTS\.md$)/;

/** Files in a map, by path from the server root. `.env` stands for all that tools may not touch. */
export class MemoryFiles implements Files {
  readonly contents: Map<string, string>;

  constructor(
    private readonly notebookPath: () => string,
    contents: Record<string, string> = {}
  ) {
    this.contents = new Map(Object.entries(contents));
  }

  async resolve(given: string): Promise<ResolvedPath> {
    const folder = posix.join(ROOT, posix.dirname(this.notebookPath()));
    const absolute = posix.resolve(folder, given.replaceAll('\\', '/'));
    const path = posix.relative(ROOT, absolute);
    if (path.startsWith('..')) {
      throw new Refusal(`${given} is outside the server root.`);
    }
    if (posix.basename(path) === '.env') {
      throw new Refusal(`${given} may hold secrets.`);
    }
    const isFolder = absolute === folder || this.below(path).length > 0;
    return {
      path,
      relative: posix.relative(folder, absolute) || '.',
      absolute,
      kind: this.contents.has(path) ? 'file' : isFolder ? 'folder' : 'missing',
      size: this.contents.get(path)?.length ?? 0,
      protected: PROTECTED.test(path),
      inProject: !HIDDEN.test(path)
    };
  }

  async read(path: string): Promise<string> {
    const text = this.contents.get(path);
    if (text === undefined) {
      throw new Refusal(`${path} does not exist.`);
    }
    return withUnixLineEnds(text);
  }

  async encodingOf(base64: string): Promise<string | null> {
    return atob(base64).includes('\0') ? null : 'cp1252';
  }

  async readFrom(path: string, first: number): Promise<Excerpt> {
    const lines = (await this.read(path)).replace(/\n$/, '').split('\n');
    const end = first - 1 + EXCERPT_LINES;
    return {
      lines: lines.slice(first - 1, end),
      more: end < lines.length,
      encoding: 'utf-8'
    };
  }

  /** The file's text is taken as the image's base64. */
  async readImage(path: string): Promise<Image> {
    return { mimeType: 'image/png', base64: await this.read(path) };
  }

  async list(given?: string): Promise<Listing> {
    const folder = given ?? (await this.resolve('.')).path;
    const sizes = new Map<string, number | null>();
    for (const [path, text] of this.below(folder)) {
      sizes.set(path, text.length);
      for (let up = posix.dirname(path); up !== '.'; up = posix.dirname(up)) {
        sizes.set(up, null);
      }
    }
    const entries = [...sizes].map(([path, size]) => ({ path, size }));
    return { entries, complete: true };
  }

  async search(start: string, pattern: string): Promise<Findings> {
    const own = this.contents.get(start);
    const texts = own === undefined ? this.below(start) : [['', own]];
    const withheld = texts
      .map(([path]) => path)
      .filter(path => HIDDEN.test(path));
    const matches = texts
      .filter(([path]) => !withheld.includes(path))
      .flatMap(([path, whole]) =>
        whole
          .split('\n')
          .map((text, index) => ({ path, line: index + 1, text }))
          .filter(({ text }) => new RegExp(pattern).test(text))
      );
    return { matches, unread: [], withheld };
  }

  async write({ path, before, after }: FileWrite): Promise<void> {
    const now = this.contents.has(path) ? await this.read(path) : null;
    if (now !== (before && withUnixLineEnds(before))) {
      throw staleFile(path, now);
    }
    if (after === null) {
      this.contents.delete(path);
    } else {
      this.contents.set(path, after);
    }
  }

  private below(folder: string): [string, string][] {
    const prefix = folder && `${folder}/`;
    return [...this.contents]
      .filter(([path]) => path.startsWith(prefix))
      .map(([path, text]) => [path.slice(prefix.length), text]);
  }
}
