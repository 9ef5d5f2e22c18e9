import { Effect, TaskEntry } from '../../task/entry';
import { approvable, Policy } from '../policy';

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
      grants.push(
        ...approvable(effects, policy).map(effect => ({ effect, scope }))
      );
    } else if (entry.type === 'revoked') {
      grants = grants.filter(
        ({ effect, scope }) => effect !== entry.effect || scope !== entry.scope
      );
    }
  }
  return grants;
}
