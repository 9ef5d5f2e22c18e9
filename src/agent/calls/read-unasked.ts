import { untilAborted } from '../../base/abort';
import { Proposal, Tool } from '../../tools/tool';
import { CallSetup } from '../request-setup';
import { TurnContext } from '../turn-context';
import { needsApproval } from './approval';
import { controlFor } from './control';
import { prepare } from './prepare';
import { Recorder } from './undo-recorder';

/** Whether the model could make a call without asking. With no `proposal`, only the tool is judged. */
export function isFree(
  tool: Tool,
  turn: TurnContext,
  setup: CallSetup,
  proposal: Partial<Proposal> = {}
): boolean {
  return (
    !setup.disabled.includes(tool.name) && !needsApproval(tool, proposal, turn)
  );
}

/**
 * Makes a reading call on the model's behalf, if it is one that the model could make without asking.
 * Undefined otherwise, and if it fails: the model can still make the call itself and learn why.
 */
export async function readUnasked<Result>(
  tool: Tool,
  args: Record<string, unknown>,
  turn: TurnContext,
  setup: CallSetup,
  read: (run: () => Promise<string>) => Promise<Result>,
  budget?: number
): Promise<Result | undefined> {
  try {
    const proposal = await prepare(tool, args, setup, turn, budget);
    if (!isFree(tool, turn, setup, proposal)) {
      return undefined;
    }
    const control = controlFor(turn, '', new Recorder(turn));
    const run = async (): Promise<string> => (await proposal.run(control)).text;
    return await untilAborted(read(run), turn.signal);
  } catch {
    turn.signal.throwIfAborted();
    return undefined;
  }
}
