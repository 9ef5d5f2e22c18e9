import { ToolCall } from '../../task/message';
import { EndpointError } from '../faults';
import { ModelEvent } from '../model';
import { ThinkTags } from '../think-tags';
import { Counts, Ending, WireReply } from '../wire';
import { ChatReplay } from './body';
import { CallAssembler } from './calls';
import { Chunk, Delta } from './chunk';

const REASONING_FIELDS = [
  'reasoning_content',
  'reasoning',
  'reasoning_text'
] as const;

/** The fields of a reasoning detail that arrive in fragments. */
const GROWING = ['text', 'summary', 'data'];

const ENDINGS: Record<string, Ending> = {
  error: 'broken',
  abort: 'broken',
  insufficient_system_resource: 'broken',
  length: 'cut',
  model_length: 'cut',
  max_tokens: 'cut',
  content_filter: 'filtered'
};

export class ChatReply implements WireReply<Chunk> {
  ending: Ending | undefined;
  usage: Counts | undefined;
  private readonly tags = new ThinkTags();
  private readonly assembler: CallAssembler;
  private readonly reasoning: Record<string, string> = {};
  private readonly details: Record<string, unknown>[] = [];
  private extra: unknown;

  constructor(usedIds: Set<string>) {
    this.assembler = new CallAssembler(usedIds);
  }

  *push(chunk: Chunk): Generator<ModelEvent> {
    const choice = chunk.choices?.[0];
    const error = chunk.x_groq?.error ?? choice?.error;
    if (error) {
      throw EndpointError.inStream(error);
    }
    const usage = chunk.usage ?? chunk.x_groq?.usage;
    if (usage?.prompt_tokens) {
      this.usage = {
        input: usage.prompt_tokens,
        // Gemini counts its thinking only in the total.
        output: Math.max(
          usage.completion_tokens ?? 0,
          (usage.total_tokens ?? 0) - usage.prompt_tokens
        ),
        cached:
          usage.prompt_tokens_details?.cached_tokens ??
          usage.prompt_cache_hit_tokens ??
          undefined,
        cacheWritten:
          usage.prompt_tokens_details?.cache_write_tokens ?? undefined,
        cost: usage.cost ?? undefined
      };
    }
    if (chunk.prompt_progress?.total) {
      const { processed, total } = chunk.prompt_progress;
      yield { type: 'progress', share: processed / total };
    }
    if (choice?.finish_reason) {
      this.ending = endingOf(choice.finish_reason, choice.native_finish_reason);
    }
    const delta = choice?.delta ?? choice?.message;
    if (delta) {
      yield* this.readReasoning(delta);
      yield* this.readContent(delta);
      for (const fragment of delta.tool_calls ?? []) {
        const call = this.assembler.add(fragment);
        if (call) {
          yield { type: 'partial-call', call };
        }
      }
    }
  }

  /** Text that was held back because it might have become a tag. */
  flush(): Iterable<ModelEvent> {
    return this.tags.flush();
  }

  finish(): { calls: ToolCall[]; replay?: ChatReplay } {
    const finished = this.assembler.finish();
    const message = {
      ...this.reasoning,
      ...(this.details.length > 0 && { reasoning_details: this.details }),
      ...(this.extra !== undefined && { extra_content: this.extra })
    };
    const extras = finished.map(({ extra }) => extra);
    const wanted = Object.keys(message).length > 0 || extras.some(Boolean);
    return {
      calls: finished.map(({ call }) => call),
      replay: wanted ? { message, calls: extras } : undefined
    };
  }

  private *readReasoning(delta: Delta): Generator<ModelEvent> {
    this.extra = delta.extra_content ?? this.extra;
    delta.reasoning_details?.forEach(detail => this.addDetail(detail));
    // A server in the middle of a renaming sends the same text under two names.
    const field = REASONING_FIELDS.find(name => delta[name]);
    const text = field && delta[field];
    if (field && text) {
      this.reasoning[field] = (this.reasoning[field] ?? '') + text;
      yield { type: 'reasoning', text };
    }
  }

  private *readContent({ content, refusal }: Delta): Generator<ModelEvent> {
    const parts = Array.isArray(content)
      ? content
      : [{ text: content || refusal, thinking: undefined }];
    for (const { text, thinking } of parts) {
      const thought = Array.isArray(thinking)
        ? thinking.map(part => part.text).join('')
        : thinking;
      if (thought) {
        yield { type: 'reasoning', text: thought };
      }
      yield* this.tags.push(text ?? '');
    }
  }

  private addDetail(fragment: Record<string, unknown>): void {
    const detail = this.details.findLast(
      ({ type, index, id }) =>
        type === fragment.type &&
        index === fragment.index &&
        (!id || !fragment.id || id === fragment.id)
    );
    if (!detail) {
      this.details.push({ ...fragment });
      return;
    }
    for (const [key, value] of Object.entries(fragment)) {
      const before = detail[key];
      const grows =
        GROWING.includes(key) &&
        typeof before === 'string' &&
        typeof value === 'string';
      detail[key] = grows ? before + value : value || (before ?? value);
    }
  }
}

/** Gemini's reason comes with a prefix, in either case, or from a gateway in a field of its own. */
function endingOf(reason: string, native: string | null | undefined): Ending {
  return /malformed|unexpected_tool_call/i.test(`${reason} ${native}`)
    ? 'malformed'
    : (ENDINGS[reason.toLowerCase().replace(/:.*/, '')] ?? 'whole');
}
