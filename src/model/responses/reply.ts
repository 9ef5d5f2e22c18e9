import { z } from 'zod';
import { ToolCall } from '../../task/message';
import { BlockAssembler } from '../blocks';
import { EndpointError } from '../faults';
import { count, text } from '../lenient';
import { ModelEvent } from '../model';
import { Counts, Ending, WireReply } from '../wire';
import { ResponsesReplay } from './body';

const item = z.object({
  type: z.string(),
  id: text,
  phase: text,
  call_id: text,
  name: text,
  arguments: text,
  content: z.array(z.object({ text, refusal: text })).nullish(),
  summary: z.array(z.unknown()).nullish(),
  encrypted_content: text
});
type Item = z.infer<typeof item>;

const response = z.object({
  error: z.unknown().optional(),
  incomplete_details: z.object({ reason: text }).nullish(),
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      input_tokens_details: z
        .object({ cached_tokens: count, cache_write_tokens: count })
        .nullish()
    })
    .nullish()
});

/** The fields of all the events that matter here. */
export const responsesEvent = z.object({
  type: z.string(),
  output_index: count,
  delta: text,
  item: item.nullish(),
  response: response.nullish(),
  code: text,
  message: text
});
export type ResponsesEvent = z.infer<typeof responsesEvent>;

export class ResponsesReply implements WireReply<ResponsesEvent> {
  ending: Ending | undefined;
  usage: Counts | undefined;
  private readonly blocks: BlockAssembler;
  private lostReasoning = false;

  constructor(usedIds: Set<string>) {
    this.blocks = new BlockAssembler(usedIds);
  }

  *push(event: ResponsesEvent): Generator<ModelEvent, void, void> {
    const { type, item, response } = event;
    const index = event.output_index ?? 0;
    const delta = event.delta ?? '';
    switch (type.replace('response.', '')) {
      case 'output_item.added':
        return this.open(index, item);
      case 'output_text.delta':
      case 'refusal.delta':
        return yield* this.blocks.addText(index, delta);
      case 'function_call_arguments.delta':
        return yield* this.blocks.addArguments(index, delta);
      case 'reasoning_summary_text.delta':
      case 'reasoning_text.delta':
        return yield { type: 'reasoning', text: delta };
      case 'reasoning_summary_part.done':
        return yield { type: 'reasoning', text: '\n\n' };
      case 'output_item.done':
        return item ? yield* this.close(index, item) : undefined;
      case 'completed':
        return this.end('whole', response);
      case 'incomplete':
        return this.end(
          response?.incomplete_details?.reason === 'content_filter'
            ? 'filtered'
            : 'cut',
          response
        );
      case 'failed':
      case 'error':
        throw EndpointError.inStream(response?.error ?? event);
    }
  }

  finish(): { calls: ToolCall[]; replay?: ResponsesReplay } {
    const { calls, layout: items } = this.blocks.finish();
    // An item's id is refused without the reasoning that led to it.
    return { calls, replay: this.lostReasoning ? undefined : { items } };
  }

  private open(index: number, item: Item | null | undefined): void {
    if (item?.type === 'function_call' && !this.blocks.has(index)) {
      this.blocks.openCall(index, item.call_id ?? '', item.name ?? '');
    }
  }

  /** The finished item has the last word, as some servers send no fragments. */
  private *close(index: number, item: Item): Generator<ModelEvent, void> {
    const { type, id, phase, summary, encrypted_content } = item;
    if (type === 'reasoning') {
      this.lostReasoning ||= !encrypted_content;
      const fields = { type, id, summary: summary ?? [], encrypted_content };
      this.blocks.addReasoning(index, fields);
      return;
    }
    if (type === 'message' && !this.blocks.has(index)) {
      const parts = item.content?.map(part => part.text ?? part.refusal);
      yield* this.blocks.addText(index, parts?.join('') ?? '');
    }
    this.open(index, item);
    this.blocks.settleArguments(index, item.arguments ?? '');
    Object.assign(
      this.blocks.fieldsAt(index),
      id && { id },
      phase && { phase }
    );
  }

  private end(ending: Ending, response: ResponsesEvent['response']): void {
    const usage = response?.usage;
    this.ending = ending;
    if (usage?.input_tokens) {
      const details = usage.input_tokens_details;
      this.usage = {
        input: usage.input_tokens,
        output: usage.output_tokens ?? 0,
        cached: details?.cached_tokens ?? undefined,
        cacheWritten: details?.cache_write_tokens ?? undefined
      };
    }
  }
}
