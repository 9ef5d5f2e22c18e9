import { Refusal } from '../../base/errors';
import { english, Translation } from '../../base/translation';
import { ToolCall } from '../../task/message';
import { TOOLS } from '../../tools';
import { Preview } from '../../tools/tool';
import { Notebook } from '../../workspace/workspace';
import { argumentsOf } from './partial-call';

/** What a call that is not yet prepared, and perhaps not yet complete, seems to do to the task's notebook. */
export function expectedOf(
  call: ToolCall,
  notebook: Notebook,
  trans: Translation = english
): Preview | undefined {
  const tool = TOOLS.find(({ name }) => name === call.name);
  const args =
    tool?.preview && tool.schema.safeParse(argumentsOf(call.arguments)).data;
  try {
    return args && !args.notebook
      ? tool.preview?.(args, notebook, trans)
      : undefined;
  } catch (error) {
    if (error instanceof Refusal) {
      return undefined;
    }
    throw error;
  }
}
