import { ModelEvent } from './model';

export const REASONING_TAGS = ['think', 'thinking', 'thought'];

/** Turns the reasoning tags that open a reply into reasoning events. Later tags are plain text. */
export class ThinkTags {
  private held = '';
  private closer: string | undefined;
  private answering = false;

  *push(text: string): Generator<ModelEvent> {
    this.held += text;
    let advanced = true;
    while (advanced && !this.answering) {
      advanced = this.closer ? yield* this.reason(this.closer) : this.open();
    }
    if (this.answering) {
      yield* this.flush();
    }
  }

  *flush(): Generator<ModelEvent> {
    yield* this.release(this.held.length);
  }

  private open(): boolean {
    this.held = this.held.trimStart();
    const openers = REASONING_TAGS.map(tag => `<${tag}>`);
    const opener = openers.find(tag => this.held.startsWith(tag));
    if (opener) {
      this.held = this.held.slice(opener.length);
      this.closer = opener.replace('<', '</');
      return true;
    }
    this.answering = !openers.some(tag => tag.startsWith(this.held));
    return false;
  }

  private *reason(closer: string): Generator<ModelEvent, boolean> {
    const end = this.held.indexOf(closer);
    if (end < 0) {
      const last = this.held.lastIndexOf('<');
      const mayClose = last >= 0 && closer.startsWith(this.held.slice(last));
      yield* this.release(mayClose ? last : this.held.length);
      return false;
    }
    yield* this.release(end);
    this.held = this.held.slice(closer.length);
    this.closer = undefined;
    return true;
  }

  private *release(length: number): Generator<ModelEvent> {
    const text = this.held.slice(0, length);
    this.held = this.held.slice(length);
    if (text) {
      yield { type: this.closer ? 'reasoning' : 'text', text };
    }
  }
}
