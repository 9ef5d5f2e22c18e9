import { terminalText } from './plain-text';

/** How many characters are kept at the start, and again at the end. */
const KEPT = 32_000;

/** Collects a command's output in bounded memory, by keeping only its start and its end. */
export class Transcript {
  dropped = 0;
  private start = '';
  private end = '';

  add(text: string): void {
    const room = this.dropped > 0 ? 0 : KEPT - this.start.length;
    const end = this.end + text.slice(room);
    this.start += text.slice(0, room);
    this.dropped += Math.max(0, end.length - KEPT);
    this.end = end.slice(-KEPT);
  }

  /** Notes that characters were lost between what has been added and what comes next. */
  skip(count: number): void {
    if (count > 0) {
      this.dropped += this.end.length + count;
      this.end = '';
    }
  }

  toString(): string {
    const gap = this.dropped
      ? `\n[… ${this.dropped} characters left out …]\n`
      : '';
    const text = this.start + gap + this.end;
    return terminalText(text.replace(/\p{Surrogate}/gu, ''));
  }
}
