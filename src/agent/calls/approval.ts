import { CallView, Effect } from '../../task/entry';
import { Proposal, Tool } from '../../tools/tool';
import { untilAborted } from '../../workspace/abort';
import { Decision } from '../activity';
import { Session } from '../session';
import { Amendment } from './amendment';

/** All that a call does, whatever its name. */
function effectsOf(tool: Tool, proposal: Proposal): Effect[] {
  const { changes = [], writes = [], code } = proposal;
  const effects: (Effect | undefined)[] = [
    tool.effect,
    proposal.effect,
    changes.length + writes.length > 0 ? 'edit' : undefined,
    code === undefined ? undefined : 'execute'
  ];
  return [...new Set(effects)].filter(effect => effect !== undefined);
}

/** A decision, with the call as the user has left it. `note` tells the model how they changed it. */
type Verdict = Decision & { proposal: Proposal; view: CallView; note: string };

/** Approves a call by the user's settings and earlier grants, or else asks. */
export async function approve(
  { activity, host, log, rootLog, signal }: Session,
  tool: Tool,
  proposal: Proposal,
  view: CallView
): Promise<Verdict> {
  const { caution, scope } = proposal;
  const granted = rootLog.entries.flatMap(entry =>
    entry.type === 'allowed' && entry.scope === scope ? entry.effects : []
  );
  const allowed = [...host.settings().autoApprove, ...granted];
  const effects = effectsOf(tool, proposal).filter(
    effect => !allowed.includes(effect)
  );
  const held = activity.held.delete(view.callId);
  if (effects.length === 0 && !caution && !held) {
    return { choice: 'approve', proposal, view, note: '' };
  }
  log.add({ type: 'asked', ...view });
  await untilAborted(log.saved(), signal);
  const amendment = new Amendment(view);
  const decision = await activity.ask<Decision>(
    answer => ({ kind: 'approval', effects, caution, amendment, answer }),
    signal
  );
  if (decision.choice === 'allow-for-task') {
    rootLog.add({ type: 'allowed', effects, scope });
  }
  const { view: amended, note } = amendment;
  const { changes, code } = amended;
  const refines = decision.choice === 'reject' && decision.reason && note;
  const ifRejected = refines
    ? `Nothing was applied, but build on this:\n${note}`
    : proposal.ifRejected;
  return {
    ...decision,
    proposal: { ...proposal, changes, code, ifRejected },
    view: amended,
    note
  };
}
