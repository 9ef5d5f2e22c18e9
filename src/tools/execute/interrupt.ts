import { Refusal } from '../../base/errors';
import { Target } from '../target';
import { Proposal, ToolContext } from '../tool';
import { join } from './join';

/** Interrupts the code that the task has left running, and never the user's. */
export function proposeInterrupt(
  target: Target,
  context: ToolContext
): Proposal {
  const unfinished = context.unfinished.get(target.notebook.path);
  if (!unfinished) {
    throw new Refusal(
      'None of your code is running, so nothing was done. To run code, leave out interrupt.'
    );
  }
  const { run, cellId } = unfinished;
  return {
    title: context.trans.__('Interrupt the running code'),
    cell: cellId ? target.ref(cellId) : undefined,
    async run(control) {
      run.interrupt();
      const result = await join(
        { run, cellId, notebook: target.path },
        context,
        control
      );
      return result.failed && !result.unfinished
        ? {
            ...result,
            text: `It was interrupted. ${result.text}`,
            failed: false
          }
        : result;
    }
  };
}
