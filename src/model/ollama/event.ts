import { z } from 'zod';
import { Chunk } from '../chat/chunk';
import { count, text } from '../lenient';

const call = z.object({
  id: text,
  function: z.object({ name: text, arguments: z.unknown().optional() })
});

/** A line of Ollama's stream, as the event of Chat Completions that says the same. */
export const ollamaEvent = z
  .object({
    message: z
      .object({
        content: text,
        thinking: text,
        tool_calls: z.array(call).nullish()
      })
      .nullish(),
    done: z.boolean().nullish(),
    done_reason: text,
    prompt_eval_count: count,
    eval_count: count,
    error: text
  })
  .transform(({ message, done, error, ...end }): Chunk => ({
    choices: [
      {
        delta: {
          content: message?.content,
          reasoning: message?.thinking,
          tool_calls: message?.tool_calls
        },
        finish_reason: done ? end.done_reason || 'stop' : undefined,
        error
      }
    ],
    usage: {
      prompt_tokens: end.prompt_eval_count,
      completion_tokens: end.eval_count
    }
  }));
