import { ModelEvent, ModelRequest, ToolSpec } from '../model/model';
import { Placement } from './blocks/placement';

/** How tool calls travel. The log holds none of these forms, so a task can change protocol midway. */
export interface ToolProtocol {
  /** The tools as prompt text. Empty where the request carries them itself. */
  catalogue(tools: ToolSpec[]): string;
  encode(request: ModelRequest): ModelRequest;
  decode(
    events: AsyncIterable<ModelEvent>,
    tools: ToolSpec[],
    placement?: Placement
  ): AsyncIterable<ModelEvent>;
}
