import { z } from 'zod';

/** What an endpoint says about one of its models. Null: it does not say. */
export const modelFacts = z.object({
  contextWindow: z.number().nullable(),
  vision: z.boolean().nullable(),
  callsTools: z.boolean().nullable(),
  /** The model's size, as its number of parameters. */
  parameters: z.number().nullable(),
  /** The local server whose own API the endpoint has. */
  server: z.enum(['ollama', 'llama.cpp']).nullable(),
  selfHosted: z.boolean()
});
export type ModelFacts = z.infer<typeof modelFacts>;
