import { cutMiddle } from '../base/budget';
import { Refusal } from '../base/errors';
import { refuseStandIns } from '../privacy/stand-ins';
import { CommandEnd, interpreter, Interpreter } from '../workspace/shell';
import { Proposal, ToolContext } from './tool';

/** Left for what is said around the output. */
const STATUS_TOKENS = 120;

/** Runs a shell command in the notebook's folder, showing its output as it comes. */
export function proposeCommand(
  command: string,
  context: ToolContext
): Proposal {
  if (command.trim() === '') {
    throw new Refusal('The command is empty.');
  }
  refuseStandIns(command);
  return {
    title: context.trans.__('Run a shell command'),
    code: command,
    outside: true,
    run: async control => {
      const end = await context.workspace.shell.run(
        command,
        output => control.report({ output }),
        context.signal,
        await locateInterpreter(context)
      );
      return {
        text: describeEnd(end, context.budget),
        failed: end.exitCode !== 0
      };
    }
  };
}

/** A kernelspec may name only a launcher, such as `conda run`, so the kernel is asked when it is free. */
async function locateInterpreter({
  workspace,
  signal
}: ToolContext): Promise<Interpreter | undefined> {
  try {
    const { kernel } = await workspace.notebook();
    return interpreter.parse(
      await kernel.call('interpreter.locate', {}, signal)
    );
  } catch {
    signal.throwIfAborted();
    return undefined;
  }
}

function describeEnd(end: CommandEnd, budget: number): string {
  const status =
    end.exitCode === null
      ? 'The command was ended at its time limit (the "Command timeout" setting).'
      : `Exit code ${end.exitCode}.`;
  const more = end.dropped ? `${end.dropped} more were not kept; ` : '';
  const output = cutMiddle(
    end.output.trimEnd(),
    budget - STATUS_TOKENS,
    () => `${more}to see them, send the output to a file and read that`
  );
  return [status, end.warning, output || 'No output.']
    .filter(Boolean)
    .join('\n');
}
