import { untilAborted } from '../../base/abort';
import { messageOf, Refusal } from '../../base/errors';
import { Proposal, Tool, ToolContext } from '../../tools/tool';
import { CallSetup } from '../request-setup';
import { destinationIn } from '../task-profile';
import { TurnContext } from '../turn-context';
import { checkNoShell } from './no-shell';
import { resultBudget } from './result';

/** What a call would do. Whatever goes wrong in finding that out is a `Refusal`. */
export async function prepare(
  tool: Tool,
  args: Record<string, unknown>,
  setup: CallSetup,
  turn: TurnContext,
  budget?: number
): Promise<Proposal> {
  const { signal } = turn;
  const context = toolContext(setup, turn, budget);
  const preparing = tool.prepare(args, context).then(async proposal => {
    await checkNoShell(proposal, args.notebook, context, setup);
    return proposal;
  });
  return untilAborted(preparing, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    throw new Refusal(messageOf(error));
  });
}

export function toolContext(
  setup: CallSetup,
  { host, log, signal, unfinished, workspace }: TurnContext,
  budget = resultBudget(setup.connection.contextWindow)
): ToolContext {
  const { connection, protocolName, language, mode, project, depth } = setup;
  return {
    language,
    mode,
    project,
    depth,
    workspace,
    unfinished,
    signal,
    seen: log.seen,
    budget,
    vision: connection.vision,
    codeBlocks: protocolName === 'blocks',
    destinationIn: slug => destinationIn(slug, log, host),
    trans: host.trans
  };
}
