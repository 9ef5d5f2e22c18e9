import { untilAborted } from '../../base/abort';
import { messageOf, Refusal } from '../../base/errors';
import { Proposal, Tool } from '../../tools/tool';
import { RequestSetup } from '../request-setup';
import { destinationIn } from '../task-profile';
import { TurnContext } from '../turn-context';
import { resultBudget } from './result';

/** What a call would do. Whatever goes wrong in finding that out is a `Refusal`. */
export async function prepare(
  tool: Tool,
  args: Record<string, unknown>,
  { connection, protocolName, language, mode, project, depth }: RequestSetup,
  { host, log, signal, unfinished, workspace }: TurnContext,
  budget = resultBudget(connection.contextWindow)
): Promise<Proposal> {
  const preparing = tool.prepare(args, {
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
  });
  return untilAborted(preparing, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    throw new Refusal(messageOf(error));
  });
}
