/**
 * Responses and Messages both give a reply as a row of blocks, and want their reasoning back in
 * its place. The log has the text and the calls already, so a layout only points to them.
 */
import { z } from 'zod';
import { ToolCall } from '../task/message';
import { CallArguments } from './call-arguments';
import { newCallId } from './call-id';
import { AnsweredCall, ReplyTurn } from './history';
import { ModelEvent } from './model';
import { nonEmpty } from './text';

const fields = z.record(z.string(), z.unknown());
type Fields = z.infer<typeof fields>;

export const layout = z.array(
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('reasoning'), fields }),
    z.object({ kind: z.literal('call'), fields }),
    z.object({
      kind: z.literal('text'),
      fields,
      start: z.number(),
      end: z.number()
    })
  ])
);
export type Layout = z.infer<typeof layout>;
type Slot = Layout[number];

export type Block = { fields: Fields } & (
  | { kind: 'reasoning' }
  | { kind: 'text'; text: string }
  | { kind: 'call'; call: AnsweredCall }
);

const BETWEEN_TEXTS = '\n\n';

/** Collects the blocks of a reply, by their index in the stream. */
export class BlockAssembler {
  private readonly slots = new Map<number, Slot>();
  private readonly calls = new Map<
    number,
    { id: string; name: string; arguments: CallArguments }
  >();
  private length = 0;

  constructor(private readonly usedIds: Set<string>) {}

  *addText(index: number, added: string): Generator<ModelEvent, void> {
    if (!added) {
      return;
    }
    const known = this.slots.get(index);
    const gap = !known && this.length > 0 ? BETWEEN_TEXTS : '';
    const start =
      known?.kind === 'text' ? known.start : this.length + gap.length;
    this.length += gap.length + added.length;
    this.slots.set(index, {
      kind: 'text',
      fields: {},
      start,
      end: this.length
    });
    yield { type: 'text', text: gap + added };
  }

  openCall(index: number, givenId: string, name: string): void {
    const id = givenId && !this.usedIds.has(givenId) ? givenId : newCallId();
    this.usedIds.add(id);
    this.calls.set(index, { id, name, arguments: new CallArguments() });
    this.slots.set(index, { kind: 'call', fields: {} });
  }

  *addArguments(index: number, json: string): Generator<ModelEvent, void> {
    const call = this.calls.get(index);
    if (call) {
      call.arguments.add(json);
      yield {
        type: 'partial-call',
        call: { ...call, arguments: call.arguments.text }
      };
    }
  }

  /** For servers that give the arguments whole, and no fragments. */
  settleArguments(index: number, json: string): void {
    const call = this.calls.get(index);
    if (call && json) {
      call.arguments = new CallArguments();
      call.arguments.add(json);
    }
  }

  addReasoning(index: number, fields: Fields): void {
    this.slots.set(index, { kind: 'reasoning', fields });
  }

  has(index: number): boolean {
    return this.slots.has(index);
  }

  /** The fields that go back with a block. They may be changed until the reply ends. */
  fieldsAt(index: number): Fields {
    return this.slots.get(index)?.fields ?? {};
  }

  finish(): { calls: ToolCall[]; layout: Layout } {
    const calls = [...this.calls.values()].map(call => ({
      ...call,
      arguments: call.arguments.finish()
    }));
    const slots = [...this.slots].sort(([first], [second]) => first - second);
    return { calls, layout: slots.map(([, slot]) => slot) };
  }
}

/** An earlier reply as blocks. It may have no layout, or have been rewritten for another protocol. */
export function blocksOf(turn: ReplyTurn, slots: Layout = []): Block[] {
  const texts = slots.filter(slot => slot.kind === 'text');
  const unchanged = texts.at(-1)?.end === turn.text.length;
  const calls = [...turn.calls];
  const blockAt = (slot: Slot): Block[] => {
    if (slot.kind === 'reasoning') {
      return [slot];
    }
    if (slot.kind === 'call') {
      return calls.splice(0, 1).map(call => ({ ...slot, call }));
    }
    const whole = slot === texts[0] ? turn.text : '';
    const text = unchanged ? turn.text.slice(slot.start, slot.end) : whole;
    return text.trim() ? [textBlock(text, slot.fields)] : [];
  };
  const blocks = slots.flatMap(blockAt);
  if (texts.length === 0 && turn.text.trim()) {
    blocks.push(textBlock(turn.text));
  }
  for (const call of calls) {
    blocks.push({ kind: 'call', call, fields: {} });
  }
  // Reasoning that leads to nothing is refused.
  const end = blocks.findLastIndex(({ kind }) => kind !== 'reasoning') + 1;
  return end > 0 ? blocks.slice(0, end) : [textBlock('')];
}

function textBlock(text: string, fields: Fields = {}): Block {
  return { kind: 'text', text: nonEmpty(text), fields };
}
