import { ToolCall } from '../../task/message';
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
    .filter(({ name }) => {
      const group = host.tools.find(tool => tool.name === name)?.group;
      return group !== 'always' && !(group === 'read' && readsFreely);
    });
}
