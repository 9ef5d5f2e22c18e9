import { z } from 'zod';

export interface CommandEnd {
  /** Null if the command was ended at its time limit. */
  exitCode: number | null;
  output: string;
  /** Characters from the middle of the output that were not kept. */
  dropped?: number;
  /** What the model may not expect of the shell, or of where packages are installed. */
  warning?: string;
}

/** Where the kernel runs, as it reports it. */
export const interpreter = z.object({
  executable: z.string(),
  host: z.string()
});
export type Interpreter = z.infer<typeof interpreter>;

export interface Shell {
  /**
   * Runs a shell command in the notebook's folder. The environment of `interpreter`, or
   * else of the kernelspec, comes first on PATH. Aborting ends the command.
   */
  run(
    command: string,
    onOutput: (soFar: string) => void,
    signal: AbortSignal,
    interpreter?: Interpreter
  ): Promise<CommandEnd>;
  /** For each Python cell's source, the first line with which IPython may run a command. */
  usesIn(sources: readonly string[]): Promise<(string | null)[]>;
}
