import { z } from 'zod';
import { untilAborted } from '../base/abort';
import { Kernel } from '../notebook/kernel';
import { Workspace } from './workspace';

/**
 * Stored in task logs. Only `kernel` and `language` are present if the kernel could not
 * be asked.
 */
export const systemInfo = z.object({
  kernel: z.string(),
  language: z.string(),
  languageVersion: z.string().optional(),
  os: z.string().optional(),
  shell: z.string().optional(),
  workingFolder: z.string().optional(),
  homeFolder: z.string().optional(),
  /** Given only if the kernel sees that folder but works in another. */
  notebookFolder: z.string().optional(),
  /**
   * True if the kernel cannot see the notebook's file, and so uses another disk than the
   * file tools.
   */
  remote: z.boolean().optional(),
  /** The bytes that the kernel could still take, within any limit, when the task began. */
  freeMemory: z.number().optional(),
  /** Versions of the main data packages that are installed. */
  packages: z.record(z.string(), z.string()).optional()
});

export type SystemInfo = z.infer<typeof systemInfo>;

export async function readSystemInfo(
  workspace: Workspace,
  kernel: Kernel,
  signal: AbortSignal
): Promise<SystemInfo> {
  const known = { kernel: kernel.name, language: kernel.language };
  try {
    const notebook = await untilAborted(notebookFile(workspace), signal);
    const facts = await kernel.call('system.describe', { notebook }, signal);
    return { ...systemInfo.partial().parse(facts), ...known };
  } catch {
    signal.throwIfAborted();
    return known;
  }
}

/** Whether the task's kernel is known not to see the server's files. A busy kernel is not asked. */
export async function hasRemoteKernel(
  workspace: Workspace,
  signal: AbortSignal
): Promise<boolean> {
  const kernel = (await workspace.notebook().catch(() => undefined))?.kernel;
  return (
    kernel?.status === 'idle' &&
    (await readSystemInfo(workspace, kernel, signal)).remote === true
  );
}

/** The notebook's absolute path on the server, unless it is not kept on that disk. */
async function notebookFile({
  files,
  path
}: Workspace): Promise<string | undefined> {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const file = await files.resolve(`./${name}`).catch(() => undefined);
  return file?.kind === 'file' ? file.absolute : undefined;
}
