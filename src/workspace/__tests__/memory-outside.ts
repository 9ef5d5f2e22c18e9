import { untilAborted } from '../../base/abort';
import { Refusal } from '../../base/errors';
import { CommandEnd, Fetched, Interpreter, Outside } from '../outside';

/** Records commands and fetches, and answers them as a test has scripted. */
export class MemoryOutside implements Outside {
  readonly commands: string[] = [];
  readonly fetches: string[] = [];
  /** By command. Any other succeeds silently; 'hang' runs until it is aborted. */
  readonly results = new Map<string, CommandEnd | 'hang'>();
  /** By URL. Any other is not found. */
  readonly pages = new Map<string, Fetched>();
  /** As given with the last command. */
  interpreter: Interpreter | undefined;

  async runCommand(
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

  async fetch(url: string): Promise<Fetched> {
    this.fetches.push(url);
    const page = this.pages.get(url);
    if (!page) {
      throw new Refusal(`${url} answered 404 Not Found.`);
    }
    return page;
  }
}
