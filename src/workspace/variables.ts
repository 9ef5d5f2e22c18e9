import { z } from 'zod';
import { Kernel } from './kernel';

export type HelperLanguage = 'python';

/** Whether Sidecell can describe the variables of a kernel with this language. */
export function hasHelpers(language: string): language is HelperLanguage {
  return language === 'python';
}

const variables = z.object({
  /** The same until the kernel's process is replaced, also across page reloads. */
  process: z.string(),
  /** One line for each name, with type and shape: "DataFrame 120×3: month, region, revenue". */
  summaries: z.record(z.string(), z.string())
});

export type Variables = z.infer<typeof variables>;

export async function listVariables(
  kernel: Kernel,
  signal: AbortSignal
): Promise<Variables> {
  return variables.parse(await kernel.call('variables.summarize', {}, signal));
}
