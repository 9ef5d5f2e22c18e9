import { ModelEvent, ToolSpec } from '../../model/model';
import { Scanner } from './scanner';

export async function* decode(
  events: AsyncIterable<ModelEvent>,
  tools: ToolSpec[]
): AsyncGenerator<ModelEvent> {
  let scanner = new Scanner(tools);
  for await (const event of events) {
    if (event.type === 'retry') {
      scanner = new Scanner(tools);
    }
    yield* event.type === 'text' ? scanner.push(event.text) : [event];
  }
  yield* scanner.end();
}
