import { UserMessage } from '../../task/attachment';
import { Fact } from '../../task/entry';
import { RequestSetup } from '../request-setup';
import { TurnContext } from '../turn-context';
import { dataFilesFor } from './data-files';
import { earlierTasks, ruleHint } from './memory';

/**
 * What the model is told along with a message. The files come first. They change least, so a
 * server's cache of the prompt serves the next task too.
 */
export async function newsFor(
  message: UserMessage,
  turn: TurnContext,
  setup: RequestSetup
): Promise<Fact[]> {
  const [files, earlier, notebook] = await Promise.all([
    dataFilesFor(message, turn, setup),
    earlierTasks(turn, setup),
    turn.watcher.look(setup.connection, turn.signal)
  ]);
  return [files, earlier, ruleHint(message, setup), notebook].filter(
    fact => fact !== undefined
  );
}
