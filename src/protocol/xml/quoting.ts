import { REASONING_TAGS } from '../../model/think-tags';
import { isBlank, Token } from './tokens';

/** Follows a reply's prose, to tell where markup is only shown: in code, a block quote or reasoning. */
export class Quoting {
  /** Whether the line so far is blank. */
  atLineStart = true;
  private inBlockQuote = false;
  private reasoningTag: string | undefined;
  /** The backticks that opened a span, which ends with its line at the latest. */
  private span: string | undefined;
  private fence: string | undefined;
  private onFenceLine = false;
  /** Whether the line so far is a closing fence. */
  private fenceCloses = false;

  get quoted(): boolean {
    return (
      this.inBlockQuote || !!(this.reasoningTag ?? this.span ?? this.fence)
    );
  }

  push(token: Token): void {
    if (token.text === '\n') {
      this.endLine();
    } else if (!isBlank(token)) {
      this.read(token);
      this.atLineStart = false;
    }
  }

  private read({ text, tag }: Token): void {
    if (this.reasoningTag) {
      if (tag?.kind === 'close' && tag.name === this.reasoningTag) {
        this.reasoningTag = undefined;
      }
    } else if (this.fence) {
      this.readFenced(text, this.fence);
    } else if (this.span) {
      this.span = text === this.span ? undefined : this.span;
    } else if (!this.inBlockQuote) {
      this.readProse({ text, tag });
    }
  }

  private readFenced(text: string, fence: string): void {
    if (this.onFenceLine && text === fence) {
      this.fence = undefined;
    } else {
      this.fenceCloses = this.atLineStart && text.startsWith(fence);
    }
  }

  private readProse({ text, tag }: Token): void {
    if (
      text.startsWith('```') ||
      (this.atLineStart && text.startsWith('~~~'))
    ) {
      this.fence = text;
      this.onFenceLine = true;
    } else if (text.startsWith('`')) {
      this.span = text;
    } else if (tag?.kind === 'open' && REASONING_TAGS.includes(tag.name)) {
      this.reasoningTag = tag.name;
    } else {
      this.inBlockQuote = this.atLineStart && text.trimStart().startsWith('>');
    }
  }

  private endLine(): void {
    if (this.fenceCloses) {
      this.fence = undefined;
    }
    this.span = undefined;
    this.fenceCloses = this.onFenceLine = this.inBlockQuote = false;
    this.atLineStart = true;
  }
}
