import { Message, Replay, ToolCall, Usage } from '../task/message';

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema of an object. */
  parameters: Record<string, unknown>;
}

export interface Sampling {
  temperature: number;
  maxOutput: number;
}

export interface ModelRequest {
  system: string;
  messages: Message[];
  tools: ToolSpec[];
  /** Absent: the model's own defaults. A profile's output limit wins over this one. */
  sampling?: Sampling;
}

export type ModelEvent =
  /** How much of the prompt a local model has read, from 0 to 1. */
  | { type: 'progress'; share: number }
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  /** For previews only. `arguments` is the unfinished JSON so far. */
  | { type: 'partial-call'; call: ToolCall }
  | { type: 'call'; call: ToolCall }
  | { type: 'usage'; usage: Usage }
  | { type: 'replay'; replay: Replay }
  /** Something that the user should know about how the request was sent. */
  | { type: 'notice'; text: string }
  /** Everything so far is void, and the reply starts again at time `at`. */
  | { type: 'retry'; at: number; attempt: number; cause: string };

export interface Model {
  /**
   * Ends normally only after a whole reply. Throws the signal's reason at once on abort,
   * and a `ModelError` for any other fault.
   */
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent>;
}

export type FaultKind =
  /** Worth another try: rate limits, overload, a dropped connection. */
  | 'passing'
  /** The key, URL or model is wrong, or the quota is spent. */
  | 'settings'
  /** The request exceeds the context window. */
  | 'overflow'
  /** The model cannot make native tool calls, and needs the XML protocol. */
  | 'no-native-tools'
  | 'other';

/** Its message is for the user: the cause, and what to do. */
export class ModelError extends Error {
  constructor(
    readonly kind: FaultKind,
    message: string,
    readonly retryAfterMs?: number
  ) {
    super(message);
  }
}
