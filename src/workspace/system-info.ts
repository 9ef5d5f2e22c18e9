import { z } from 'zod';
import { Kernel } from './kernel';

/** Stored in task logs. All but the kernel and language are absent if the kernel could not be asked. */
export const systemInfo = z.object({
  kernel: z.string(),
  language: z.string(),
  languageVersion: z.string().optional(),
  os: z.string().optional(),
  shell: z.string().optional(),
  workingFolder: z.string().optional(),
  homeFolder: z.string().optional(),
  /** Versions of the main data packages that are installed. */
  packages: z.record(z.string(), z.string()).optional()
});

export type SystemInfo = z.infer<typeof systemInfo>;

export async function readSystemInfo(
  kernel: Kernel,
  signal: AbortSignal
): Promise<SystemInfo> {
  const known = { kernel: kernel.name, language: kernel.language };
  try {
    const facts = await kernel.call('system.describe', {}, signal);
    return { ...systemInfo.partial().parse(facts), ...known };
  } catch {
    signal.throwIfAborted();
    return known;
  }
}
