import { z } from 'zod';

export interface CommandEnd {
  /** Null if the command was ended at its time limit. */
  exitCode: number | null;
  output: string;
  /** Characters from the middle of the output that were not kept. */
  dropped?: number;
  /** Why packages that the command installs may not reach the kernel. */
  warning?: string;
}

/** The kernel's own account of where it runs. */
export const interpreter = z.object({
  executable: z.string(),
  host: z.string()
});
export type Interpreter = z.infer<typeof interpreter>;

export const fetched = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('page'),
    /** After any redirects within the site. */
    url: z.string(),
    html: z.boolean(),
    text: z.string(),
    /** False if the download was ended at the size limit. */
    complete: z.boolean()
  }),
  /** A redirect to another site, which has not been followed. */
  z.object({ kind: z.literal('redirect'), url: z.string() })
]);
export type Fetched = z.infer<typeof fetched>;

/** What lies beyond the notebook and its files. */
export interface Outside {
  /**
   * Runs a shell command in the notebook's folder, with the kernel's environment first on PATH:
   * that of `interpreter`, or else that of the kernelspec. Aborting ends it.
   */
  runCommand(
    command: string,
    onOutput: (soFar: string) => void,
    signal: AbortSignal,
    interpreter?: Interpreter
  ): Promise<CommandEnd>;
  /** Throws a `Refusal` for an address that is not public, and for anything but text. */
  fetch(url: string, signal: AbortSignal): Promise<Fetched>;
}
