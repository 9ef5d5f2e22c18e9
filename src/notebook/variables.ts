import { z } from 'zod';
import { Kernel } from './kernel';

export type HelperLanguage = 'python' | 'r';

/** Whether Sidecell can describe the variables of a kernel with this language. */
export function hasHelpers(language: string): language is HelperLanguage {
  return language === 'python' || language === 'r';
}

export const variables = z.object({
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

const descriptions = z.array(
  /** For a name that is not found, the text says why and suggests others. */
  z.object({ found: z.boolean(), text: z.string() })
);

export async function describeVariables(
  kernel: Kernel,
  names: string[],
  signal: AbortSignal
): Promise<z.infer<typeof descriptions>> {
  return descriptions.parse(
    await kernel.call('variables.describe', { names }, signal)
  );
}

/** Whether a variable's summary lists columns. */
export function isTable(summary: string): boolean {
  return /\d×\d+: /.test(summary);
}
