import { ModelEvent } from '../../model/model';
import { newId } from '../../notebook/cell-ids';
import { ToolCall } from '../../task/message';
import { Call, callsFor, cellTypeOf } from './calls';
import { blocksIn } from './fences';
import { Placement } from './placement';

/** A last line that may yet turn out to be a fence. */
const POSSIBLE_FENCE = /(?<=^|\n) *([`~][^\n]*)?$/;

/**
 * Reads a reply as it streams in. What follows the first cell is dropped,
 * since a model that goes on there makes up the cell's output.
 */
class Reader {
  private text = '';
  private shown = 0;
  private readonly ids: string[] = [];

  constructor(
    private readonly language: string,
    private readonly placement: Placement
  ) {}

  *push(chunk: string): Generator<ModelEvent> {
    this.text += chunk;
    const settled = this.text.replace(POSSIBLE_FENCE, '');
    const { prose, calls } = this.read(settled);
    yield* this.show(prose);
    for (const call of calls) {
      yield { type: 'partial-call', call };
    }
  }

  *end(): Generator<ModelEvent> {
    const { prose, calls } = this.read(this.text);
    yield* this.show(calls.length > 0 ? prose : this.text.length);
    if (calls.length === 0 && this.placement.subtask && this.text.trim()) {
      const result = { result: this.text };
      calls.push(
        this.callOf({ name: 'attempt_completion', arguments: result }, 0)
      );
    }
    for (const call of calls) {
      yield { type: 'call', call };
    }
  }

  /** `prose` is the length of the text before the first cell. */
  private read(text: string): { prose: number; calls: ToolCall[] } {
    const { language, placement } = this;
    const blocks = blocksIn(text);
    const first = blocks.find(block => cellTypeOf(block, language, placement));
    const calls = callsFor(blocks, language, placement);
    return {
      prose: first?.start ?? text.length,
      calls: calls.map((call, index) => this.callOf(call, index))
    };
  }

  private callOf(call: Call, index: number): ToolCall {
    const id = (this.ids[index] ??= newId(9));
    return { id, name: call.name, arguments: JSON.stringify(call.arguments) };
  }

  private *show(end: number): Generator<ModelEvent> {
    if (end > this.shown) {
      yield { type: 'text', text: this.text.slice(this.shown, end) };
      this.shown = end;
    }
  }
}

export async function* decodeBlocks(
  events: AsyncIterable<ModelEvent>,
  language: string,
  placement: Placement
): AsyncGenerator<ModelEvent> {
  let reader = new Reader(language, placement);
  for await (const event of events) {
    if (event.type === 'retry') {
      reader = new Reader(language, placement);
    }
    yield* event.type === 'text' ? reader.push(event.text) : [event];
  }
  yield* reader.end();
}
