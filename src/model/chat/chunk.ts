/** A stream's events as servers really send them: any field may be absent or null. */
import { z } from 'zod';
import { count, text } from '../lenient';

const callDelta = z.object({
  index: count,
  id: text,
  function: z
    .object({ name: text, arguments: z.unknown().optional() })
    .nullish(),
  extra_content: z.unknown().optional()
});
export type CallDelta = z.infer<typeof callDelta>;

const part = z.object({
  text,
  thinking: z
    .union([z.string(), z.array(z.object({ text }))])
    .nullish()
    .catch(undefined)
});

const delta = z.object({
  content: z.union([z.string(), z.array(part)]).nullish(),
  refusal: text,
  reasoning_content: text,
  reasoning: text,
  reasoning_text: text,
  reasoning_details: z.array(z.record(z.string(), z.unknown())).nullish(),
  extra_content: z.unknown().optional(),
  tool_calls: z.array(callDelta).nullish()
});
export type Delta = z.infer<typeof delta>;

const usage = z
  .object({
    prompt_tokens: count,
    completion_tokens: count,
    total_tokens: count,
    prompt_tokens_details: z
      .object({ cached_tokens: count, cache_write_tokens: count })
      .nullish(),
    prompt_cache_hit_tokens: count,
    cost: count
  })
  .nullish()
  .catch(undefined);

const error = z.unknown().optional();

export const chunk = z.object({
  choices: z
    .array(
      z.object({
        delta: delta.nullish(),
        /** From a server that ignores `stream`. */
        message: delta.nullish(),
        finish_reason: text,
        native_finish_reason: text,
        error
      })
    )
    .nullish(),
  usage,
  /** From llama.cpp. `processed` includes the tokens that were cached. */
  prompt_progress: z
    .object({ total: z.number(), processed: z.number() })
    .nullish()
    .catch(undefined),
  x_groq: z.object({ usage, error }).nullish()
});
export type Chunk = z.infer<typeof chunk>;
