import { ModelEvent, ModelRequest, ToolSpec } from '../model/model';

/** How tool calls travel. The log holds neither form, so a task can change protocol midway. */
export interface ToolProtocol {
  /** The tools as prompt text. Empty where the request carries them itself. */
  catalogue(tools: ToolSpec[]): string;
  encode(request: ModelRequest): ModelRequest;
  decode(
    events: AsyncIterable<ModelEvent>,
    tools: ToolSpec[]
  ): AsyncIterable<ModelEvent>;
}
