import { isObject, parseJson } from '../../base/json';
import { ToolCall } from '../../task/message';
import { Tool } from '../../tools/tool';
import { TurnContext } from '../turn-context';

/**
 * The calls of this reply, after the open one, that the user can approve with it. Questions, results
 * and subtasks are always decisions of their own, and so is reading where it needs none.
 */
export function laterCalls({ host, log }: TurnContext): ToolCall[] {
  const readsFreely = host.settings().autoApprove.includes('read');
  return log.state.openCalls
    .slice(1)
    .map(({ call }) => call)
    .filter(call => {
      const tool = host.tools.find(({ name }) => name === call.name);
      return (
        tool?.group !== 'always' && !(readsFreely && onlyReads(call, tool))
      );
    });
}

function onlyReads(call: ToolCall, tool: Tool | undefined): boolean {
  const args = parseJson(call.arguments);
  return tool?.group === 'read' && !(isObject(args) && tool.acts?.(args));
}
