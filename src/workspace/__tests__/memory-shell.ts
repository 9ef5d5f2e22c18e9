import { untilAborted } from '../../base/abort';
import { CommandEnd, Interpreter, Shell } from '../shell';

/** Records commands, and answers them as a test has scripted. */
export class MemoryShell implements Shell {
  readonly commands: string[] = [];
  /** By command. Any other succeeds silently; 'hang' runs until it is aborted. */
  readonly results = new Map<string, CommandEnd | 'hang'>();
  /** As given with the last command. */
  interpreter: Interpreter | undefined;

  async usesIn(sources) {
    return sources.map(source => /^(!|%%bash).*/.exec(source)?.[0] ?? null);
  }

  async run(
    command: string,
    onOutput: (soFar: string) => void,
    signal: AbortSignal,
    interpreter?: Interpreter
  ): Promise<CommandEnd> {
    this.commands.push(command);
    this.interpreter = interpreter;
    const result = this.results.get(command) ?? { exitCode: 0, output: '' };
    if (result === 'hang') {
      return untilAborted(new Promise<never>(() => undefined), signal);
    }
    onOutput(result.output);
    return result;
  }
}
