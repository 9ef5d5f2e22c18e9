import { z } from 'zod';
import { ToolCall } from '../../task/message';
import { BlockAssembler } from '../blocks';
import { count, text } from '../lenient';
import { ModelEvent } from '../model';
import { Counts, Ending, WireReply } from '../wire';
import { MessagesReplay } from './body';

const usage = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count
});
type Reported = z.infer<typeof usage>;

/** A block as it starts, or what is added to one. */
const piece = z.object({
  type: text,
  id: text,
  name: text,
  input: z.record(z.string(), z.unknown()).nullish().catch(undefined),
  partial_json: text,
  text,
  thinking: text,
  signature: text,
  data: text,
  stop_reason: text
});
type Piece = z.infer<typeof piece>;

/** The fields of all the events that matter here. The SDK itself throws for an error event. */
export const messagesEvent = z.object({
  type: z.string(),
  index: count,
  message: z.object({ usage: usage.nullish() }).nullish(),
  content_block: piece.nullish(),
  delta: piece.nullish(),
  usage: usage.nullish()
});
export type MessagesEvent = z.infer<typeof messagesEvent>;

const ENDINGS: Record<string, Ending> = {
  max_tokens: 'cut',
  model_context_window_exceeded: 'full',
  refusal: 'filtered',
  pause_turn: 'broken'
};

export class MessagesReply implements WireReply<MessagesEvent> {
  ending: Ending | undefined;
  private readonly reported: Reported = {};
  private readonly blocks: BlockAssembler;

  constructor(
    usedIds: Set<string>,
    private readonly prefix: string
  ) {
    this.blocks = new BlockAssembler(usedIds);
  }

  /** The API counts cached tokens apart from the other input. */
  get usage(): Counts | undefined {
    const { reported } = this;
    const cached = reported.cache_read_input_tokens ?? 0;
    const cacheWritten = reported.cache_creation_input_tokens ?? 0;
    const input = (reported.input_tokens ?? 0) + cached + cacheWritten;
    const output = reported.output_tokens ?? 0;
    return input > 0 ? { input, output, cached, cacheWritten } : undefined;
  }

  *push(event: MessagesEvent): Generator<ModelEvent> {
    const { content_block: block, delta } = event;
    const index = event.index ?? 0;
    // The last counts are totals, but need not repeat the first ones.
    const counts = Object.entries(event.message?.usage ?? event.usage ?? {});
    Object.assign(
      this.reported,
      Object.fromEntries(counts.filter(([, n]) => n))
    );
    if (block) {
      this.open(index, block);
    }
    yield* this.add(index, block ?? delta ?? {});
    if (delta?.stop_reason) {
      this.ending = ENDINGS[delta.stop_reason] ?? 'whole';
    }
  }

  finish(): { calls: ToolCall[]; replay?: MessagesReplay } {
    const { calls, layout: blocks } = this.blocks.finish();
    const thought = blocks.some(({ kind }) => kind === 'reasoning');
    const replay = thought ? { prefix: this.prefix, blocks } : undefined;
    return { calls, replay };
  }

  private open(index: number, { type, id, name, input, data }: Piece): void {
    if (type === 'thinking') {
      this.blocks.addReasoning(index, { type, thinking: '', signature: '' });
    } else if (type === 'redacted_thinking') {
      this.blocks.addReasoning(index, { type, data });
    } else if (type === 'tool_use') {
      this.blocks.openCall(index, id ?? '', name ?? '');
      if (Object.keys(input ?? {}).length > 0) {
        this.blocks.settleArguments(index, JSON.stringify(input));
      }
    }
  }

  private *add(index: number, piece: Piece): Generator<ModelEvent> {
    const kept = this.blocks.fieldsAt(index);
    for (const field of ['thinking', 'signature'] as const) {
      const before = kept[field];
      if (typeof before === 'string') {
        kept[field] = before + (piece[field] ?? '');
      }
    }
    if (piece.thinking) {
      yield { type: 'reasoning', text: piece.thinking };
    }
    yield* this.blocks.addText(index, piece.text ?? '');
    if (piece.type === 'tool_use' || piece.partial_json) {
      yield* this.blocks.addArguments(index, piece.partial_json ?? '');
    }
  }
}
