import { Effect, TaskEntry } from '../../task/entry';
import { lockedEffects, Policy } from '../policy';

/** One thing that "Allow for this task" has allowed. */
export interface Grant {
  effect: Effect;
  scope?: string;
}

/** The grants of a top-level task that are in force. */
export function grantsIn(
  entries: readonly TaskEntry[],
  policy: Policy
): Grant[] {
  let grants: Grant[] = [];
  for (const entry of entries) {
    if (entry.type === 'allowed') {
      const { effects, scope } = entry;
      grants.push(...effects.map(effect => migrated({ effect, scope })));
    } else if (entry.type === 'revoked') {
      const { effect, scope } = migrated(entry);
      grants = grants.filter(it => it.effect !== effect || it.scope !== scope);
    } else if (entry.type === 'damaged') {
      // The line may have revoked any of them.
      grants = [];
    }
  }
  return grants.filter(({ effect }) => !lockedEffects(policy).includes(effect));
}

/**
 * Version 1 of the log stored the grant of an MCP tool as `external`, with "server: tool" as its
 * scope. A server's resources had only its name, which could be a site's, so those are asked again.
 */
function migrated({ effect, scope }: Grant): Grant {
  const isMcpTool = effect === 'external' && scope?.includes(': ');
  return { effect: isMcpTool ? 'mcp' : effect, scope };
}
