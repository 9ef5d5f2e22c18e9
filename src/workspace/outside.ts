export interface CommandEnd {
  /** Null if the command was ended at its time limit. */
  exitCode: number | null;
  output: string;
}

/** What lies beyond the notebook and its files. */
export interface Outside {
  /** Runs a shell command in the notebook's folder. Aborting ends it. */
  runCommand(
    command: string,
    onOutput: (soFar: string) => void,
    signal: AbortSignal
  ): Promise<CommandEnd>;
}
