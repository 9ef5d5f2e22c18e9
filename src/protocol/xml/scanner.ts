import { ModelEvent, ToolSpec } from '../../model/model';
import { REASONING_TAGS } from '../../model/think-tags';
import { ToolCall } from '../../task/message';
import { CallReader } from './call-reader';
import { RESULT_TAG } from './history';
import { isKnownTool } from './known-tools';
import { Quoting } from './quoting';
import { Arguments, argumentsByTool } from './schema';
import { Tag, Token, Tokenizer } from './tokens';
import { JSON_MARK } from './values';

/** The tag of many models' own call format, which they fall back into. */
const FOREIGN_CALL = 'tool_call';
const INVENTED =
  'Only Sidecell writes results, and your reply made no call. If an earlier output shows the answer, give it now in plain text. Otherwise make a call.';

/**
 * Splits one reply into prose and calls, as it streams.
 * Calls are given only at its end, since later text can show that one was cut short.
 * An ambiguous call voids them all: the others may be pieces of its arguments.
 */
export class Scanner {
  private readonly tools: Map<string, Arguments>;
  private readonly tokenizer = new Tokenizer();
  private readonly quoting = new Quoting();
  private readonly calledNames = new Set<string>();
  private calls: ToolCall[] = [];
  private open: { reader: CallReader; tag: Token; text: string } | undefined;
  private faulty: CallReader | undefined;
  /** The tag that the faulty call did not close. */
  private unclosed: string | undefined;
  /** Whether the model has gone on to make up its calls' results. */
  private inventing = false;
  /** Prose before the first call that has not been given yet. */
  private leading = '';
  /** Prose after it, which waits for the end, as it may turn out to be part of a call. */
  private trailing = '';
  /** The reply from its first call on. */
  private written = '';
  private previews: ToolCall[] = [];

  constructor(tools: ToolSpec[]) {
    this.tools = argumentsByTool(tools);
  }

  *push(chunk: string): Generator<ModelEvent> {
    this.tokenizer.push(chunk).forEach(token => this.read(token));
    yield* this.takeLeading();
    if (this.open?.reader.begun) {
      this.previews.push(this.open.reader.preview);
    }
    for (const call of this.previews.splice(0)) {
      yield { type: 'partial-call', call };
    }
  }

  *end(): Generator<ModelEvent> {
    this.tokenizer.end().forEach(token => this.read(token));
    const { open } = this;
    if (open?.reader.end()) {
      this.accept(open.reader, open.text);
    } else if (open && (open.reader.begun || this.quoting.atLineStart)) {
      this.refuse(open.reader);
      this.unclosed ??= open.reader.name;
    }
    this.demote();
    yield* this.takeLeading();
    if (this.faulty) {
      yield { type: 'call', call: this.refusal(this.faulty) };
      return;
    }
    if (this.trailing.trim()) {
      yield { type: 'text', text: this.trailing };
    }
    yield* this.calls.map((call): ModelEvent => ({ type: 'call', call }));
  }

  private read(token: Token): void {
    if (this.faulty) {
      this.written += token.text;
    } else if (this.open) {
      this.readCall(this.open, token);
    } else if (!this.inventing) {
      this.readProse(token);
    }
  }

  private readCall(open: NonNullable<Scanner['open']>, token: Token): void {
    const { reader } = open;
    const progress = reader.push(token);
    if (progress === 'ambiguous' && !reader.begun) {
      this.demote();
      this.readProse(token);
      return;
    }
    open.text += token.text;
    if (progress === 'whole') {
      this.accept(reader, open.text);
    } else if (progress === 'ambiguous') {
      this.refuse(reader);
    }
  }

  private readProse(token: Token): void {
    const { tag, text } = token;
    const live = tag && !this.quoting.quoted;
    if (tag && this.isStray(tag)) {
      this.written += text;
      this.refuse(this.readerOf(tag.name));
    } else if (live && this.startsCall(tag)) {
      this.start(token, tag);
    } else if (live && tag.name === RESULT_TAG && this.calls.length > 0) {
      this.inventing = true;
    } else if (live && tag.name === RESULT_TAG && this.quoting.atLineStart) {
      // A result without a call must not pass for the answer.
      this.written += text;
      this.refuse(this.readerOf(RESULT_TAG));
    } else {
      if (live && tag.kind === 'close' && REASONING_TAGS.includes(tag.name)) {
        // The chat template opened this reasoning, so the calls so far were drafts.
        this.calls = [];
        this.calledNames.clear();
      }
      this.addProse(token);
    }
  }

  /** Whether a tag shows that a call was malformed, or that its true end is here. */
  private isStray({ name, kind, attributes }: Tag): boolean {
    if (kind === 'close' && this.calledNames.has(name)) {
      return true;
    }
    const misused = kind === 'close' || attributes !== '';
    return (
      !this.quoting.quoted &&
      (name === FOREIGN_CALL || (misused && this.tools.has(name)))
    );
  }

  private startsCall({ name, kind, attributes }: Tag): boolean {
    const isTool = this.tools.has(name) || isKnownTool(name);
    return isTool && kind !== 'close' && !attributes;
  }

  private start(token: Token, { name, kind }: Tag): void {
    const reader = this.readerOf(name);
    if (kind === 'empty') {
      this.accept(reader, token.text);
    } else {
      this.open = { reader, tag: token, text: token.text };
    }
  }

  private readerOf(name: string): CallReader {
    return new CallReader(name, this.tools.get(name));
  }

  private accept(reader: CallReader, text: string): void {
    this.open = undefined;
    this.written += text;
    this.calls.push(reader.call);
    this.previews.push(reader.call);
    this.calledNames.add(reader.name);
  }

  private refuse(reader: CallReader): void {
    this.written += this.open?.text ?? '';
    this.open = undefined;
    this.faulty = reader;
    this.unclosed = reader.unclosed;
  }

  /** Takes an opening tag that no argument followed as a mention. */
  private demote(): void {
    if (this.open) {
      const { tag, text } = this.open;
      this.open = undefined;
      this.addProse(tag);
      const spaces = text.slice(tag.text.length).split(/(\n)/);
      spaces.forEach(space => this.addProse({ text: space }));
    }
  }

  private addProse(token: Token): void {
    this.quoting.push(token);
    if (this.written) {
      this.written += token.text;
      this.trailing += token.text;
    } else {
      this.leading += token.text;
    }
  }

  private *takeLeading(): Generator<ModelEvent> {
    const text = this.leading;
    this.leading = '';
    if (text) {
      yield { type: 'text', text };
    }
  }

  private refusal(reader: CallReader): ToolCall {
    return {
      ...reader.call,
      arguments: JSON.stringify({ written: this.written }),
      fault: reader.name === RESULT_TAG ? INVENTED : this.faultOf(reader.name)
    };
  }

  private faultOf(name: string): string {
    const names = [...(this.tools.get(name)?.keys() ?? [])];
    const allowed = names.length > 0 ? ` (${names.join(', ')})` : '';
    const tool = name === FOREIGN_CALL ? 'tool_name' : name;
    const cause = this.unclosed
      ? `</${this.unclosed}> is missing`
      : 'This call is malformed or ambiguous';
    return (
      `${cause}, so no call in this reply was run. ` +
      `Write <${tool}>, then each argument${allowed} once in a tag of its own, then </${tool}>. ` +
      `If a text itself holds one of these tags, give it as a JSON string with \\u003c for "<": ` +
      `<argument ${JSON_MARK}>"…"</argument>.`
    );
  }
}
