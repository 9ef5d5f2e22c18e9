import { newCallId } from '../../model/call-id';
import { parseJson } from '../../base/json';
import { ToolCall } from '../../task/message';
import { Arguments, typesOf } from './schema';
import { isBlank, Token } from './tokens';
import { JSON_MARK, valueOf } from './values';

interface Argument {
  name: string;
  isJson: boolean;
  text: string;
  /** `text` as the inside of a JSON string, kept up so that a preview costs nothing. */
  escaped: string;
  /** A closing tag and the space after it. What comes next tells whether it ended the argument. */
  closer: string;
  /** How many tags of the argument's own name, and of the tool's, its text has opened. */
  ownDepth: number;
  toolDepth: number;
}

type Progress = 'open' | 'whole' | 'ambiguous';

/**
 * Reads one call, from just after its opening tag.
 * An argument ends only at a closing tag that is followed by another argument or by the call's end.
 */
export class CallReader {
  private readonly id = newCallId();
  private readonly values = new Map<string, unknown>();
  private finishedJson = '';
  private argument: Argument | undefined;

  /** `schemas` is undefined for a tool that is not offered. */
  constructor(
    readonly name: string,
    private readonly schemas: Arguments | undefined
  ) {}

  /** Whether an argument has begun. Until then the opening tag may be a mere mention. */
  get begun(): boolean {
    return this.argument !== undefined || this.values.size > 0;
  }

  /** The argument whose closing tag has not come. */
  get unclosed(): string | undefined {
    return this.argument?.closer ? undefined : this.argument?.name;
  }

  /** The call so far, with unfinished JSON. */
  get preview(): ToolCall {
    const { argument } = this;
    const comma = this.finishedJson && ',';
    const open = argument?.escaped
      ? `${comma}"${argument.name}":"${argument.escaped}`
      : '';
    return { ...this.identity, arguments: `{${this.finishedJson}${open}` };
  }

  get call(): ToolCall {
    return { ...this.identity, arguments: `{${this.finishedJson}}` };
  }

  push(token: Token): Progress {
    const { argument } = this;
    if (!argument) {
      return this.readBetween(token);
    }
    if (!argument.closer) {
      return this.readText(argument, token);
    }
    if (isBlank(token)) {
      argument.closer += token.text;
      return 'open';
    }
    if (argument.toolDepth === 0 && this.mayFollow(argument, token)) {
      return this.finish(argument) ? this.readBetween(token) : 'ambiguous';
    }
    const repeated =
      token.tag?.kind === 'open' && token.tag.name === argument.name;
    if (repeated && argument.ownDepth === 0) {
      return 'ambiguous';
    }
    argument.ownDepth = Math.max(0, argument.ownDepth - 1);
    this.append(argument, argument.closer);
    argument.closer = '';
    return this.readText(argument, token);
  }

  /**
   * Ends the call with its reply, if only its own closing tag is missing. Small models often stop
   * there, and a reply that was cut off never gets this far.
   */
  end(): boolean {
    const { argument } = this;
    return argument
      ? argument.closer !== '' &&
          argument.ownDepth + argument.toolDepth === 0 &&
          this.finish(argument)
      : this.begun;
  }

  private get identity(): Pick<ToolCall, 'id' | 'name'> {
    return { id: this.id, name: this.name };
  }

  private readBetween(token: Token): Progress {
    const { tag } = token;
    if (!tag) {
      return isBlank(token) ? 'open' : 'ambiguous';
    }
    if (tag.kind === 'close') {
      return tag.name === this.name ? 'whole' : 'ambiguous';
    }
    if (this.values.has(tag.name)) {
      return 'ambiguous';
    }
    this.argument = {
      name: tag.name,
      isJson: tag.attributes === JSON_MARK,
      text: '',
      escaped: '',
      closer: '',
      ownDepth: 0,
      toolDepth: 0
    };
    const readable = tag.kind === 'open' || this.finish(this.argument);
    return readable ? 'open' : 'ambiguous';
  }

  private readText(argument: Argument, { text, tag }: Token): Progress {
    if (tag?.kind === 'close' && tag.name === argument.name) {
      argument.closer = text;
      return 'open';
    }
    if (tag?.kind === 'open') {
      argument.ownDepth += Number(tag.name === argument.name);
      argument.toolDepth += Number(tag.name === this.name);
    } else if (tag?.kind === 'close') {
      argument.toolDepth -= Number(tag.name === this.name);
      // Either an end was missed, or an earlier argument was ended too soon.
      if (argument.toolDepth < 0 || this.values.has(tag.name)) {
        return 'ambiguous';
      }
    }
    this.append(argument, text);
    return 'open';
  }

  private mayFollow(argument: Argument, { tag }: Token): boolean {
    if (tag?.kind === 'close') {
      return tag.name === this.name;
    }
    return (
      tag !== undefined &&
      tag.name !== argument.name &&
      (this.schemas?.has(tag.name) ?? true)
    );
  }

  private append(argument: Argument, text: string): void {
    const schema = this.schemas?.get(argument.name);
    const shown =
      !argument.isJson && (!schema || typesOf(schema)[0] === 'string');
    if (shown && (argument.text || text !== '\n')) {
      argument.escaped += JSON.stringify(text).slice(1, -1);
    }
    argument.text += text;
  }

  /** Whether the argument could be read. */
  private finish({ name, isJson, text }: Argument): boolean {
    const value = isJson
      ? parseJson(text)
      : valueOf(text, this.schemas?.get(name));
    this.argument = undefined;
    this.values.set(name, value);
    if (value !== undefined) {
      const comma = this.finishedJson && ',';
      this.finishedJson += `${comma}"${name}":${JSON.stringify(value)}`;
    }
    return !isJson || value !== undefined;
  }
}
