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

export interface Shell {
  /**
   * Runs a shell command in the notebook's folder, with the kernel's environment first on PATH:
   * that of `interpreter`, or else that of the kernelspec. Aborting ends it.
   */
  run(
    command: string,
    onOutput: (soFar: string) => void,
    signal: AbortSignal,
    interpreter?: Interpreter
  ): Promise<CommandEnd>;
}
