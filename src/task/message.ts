import { z } from 'zod';
import { Image } from '../notebook/output';

export const toolCall = z.object({
  id: z.string(),
  name: z.string(),
  /** JSON as the model wrote it, so possibly malformed. */
  arguments: z.string(),
  /** Why the protocol could not decode the call. Such a call is refused with this text. */
  fault: z.string().optional()
});
export type ToolCall = z.infer<typeof toolCall>;

export const usage = z.object({
  /** All input tokens, the cached ones included. */
  input: z.number(),
  output: z.number(),
  cached: z.number().optional(),
  /** In US dollars, where the price is known. */
  cost: z.number().optional(),
  /** In a total: whether the cost leaves out tokens that have no price. */
  partlyPriced: z.boolean().optional()
});
export type Usage = z.infer<typeof usage>;

/** Fields of a reply that its endpoint wants back unchanged, and that no other may get. */
export const replay = z.object({ endpoint: z.string(), fields: z.unknown() });
export type Replay = z.infer<typeof replay>;

/** The conversation as a model reads it, in no provider's or protocol's form. */
export type Message =
  | { role: 'user'; text: string; images: Image[] }
  | { role: 'assistant'; text: string; calls: ToolCall[]; replay?: Replay }
  | {
      role: 'tool';
      callId: string;
      name: string;
      text: string;
      images: Image[];
    };
