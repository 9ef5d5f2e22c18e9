import { CallView, Effect } from '../../task/entry';
import { Proposal, Tool } from '../../tools/tool';
import { untilAborted } from '../../base/abort';
import { Decision } from '../activity';
import { approvable } from '../policy';
import { TurnContext } from '../turn-context';
import { Amendment } from './amendment';
import { grantsIn } from './grants';
import { hazardOf } from './hazards';
import { laterCalls } from './together';

/** All that a call does, whatever its name. */
function effectsOf(tool: Tool, proposal: Partial<Proposal>): Effect[] {
  const { changes = [], writes = [], code } = proposal;
  const effects: (Effect | undefined)[] = [
    tool.effect,
    proposal.effect,
    changes.length + writes.length > 0 ? 'edit' : undefined,
    code === undefined ? undefined : 'execute'
  ];
  return [...new Set(effects)].filter(effect => effect !== undefined);
}

/** The effects that the user has approved in advance, as far as the administrator lets them. */
function allowedFor(
  tool: Tool,
  { scope, preapproved }: Partial<Proposal>,
  { host, rootLog }: TurnContext
): Effect[] {
  const policy = host.policy();
  const granted = grantsIn(rootLog.entries, policy)
    .filter(grant => grant.scope === scope)
    .map(grant => grant.effect);
  const own = preapproved && tool.effect ? [tool.effect] : [];
  return approvable(
    [...host.settings().autoApprove, ...granted, ...own],
    policy
  );
}

/** What the user would have to be asked about. */
function concernsOf(
  tool: Tool,
  proposal: Partial<Proposal>,
  turn: TurnContext
): { effects: Effect[]; caution?: string } {
  const allowed = allowedFor(tool, proposal, turn);
  return {
    effects: effectsOf(tool, proposal).filter(each => !allowed.includes(each)),
    caution: proposal.caution ?? hazardOf(proposal, turn.host.trans)
  };
}

export function needsApproval(
  tool: Tool,
  proposal: Partial<Proposal>,
  turn: TurnContext
): boolean {
  const { effects, caution } = concernsOf(tool, proposal, turn);
  return effects.length > 0 || caution !== undefined;
}

/** A decision, with the call as the user has left it. `note` tells the model how they changed it. */
type Verdict = Decision & { proposal: Proposal; view: CallView; note: string };

/** Approves a call by the user's settings and earlier grants, or else asks. */
export async function approve(
  turn: TurnContext,
  tool: Tool,
  proposal: Proposal,
  view: CallView
): Promise<Verdict> {
  const { activity, log, rootLog, signal } = turn;
  const { realCode, scope } = proposal;
  const { effects, caution } = concernsOf(tool, proposal, turn);
  const { call, stage } = log.state.openCalls[0] ?? {};
  // An earlier driver has left the call to the user, so opening its task must not run it.
  const held = activity.held.delete(view.callId) || stage === 'asked';
  const unlocked =
    approvable(effects, turn.host.policy()).length === effects.length;
  // The user has not been shown the code of private cells in advance.
  const together = call && activity.approved.has(call) && unlocked && !realCode;
  if ((effects.length === 0 || together) && !caution && !held) {
    return { choice: 'approve', proposal, view, note: '' };
  }
  // Another browser may be showing the same question, and a write from here would end its turn.
  if (stage !== 'asked') {
    log.add({ type: 'asked', ...view });
  }
  await untilAborted(log.saved(), signal);
  const amendment = new Amendment(view);
  const later = unlocked ? laterCalls(turn) : [];
  const decision = await activity.ask<Decision>(
    answer => ({
      kind: 'approval',
      effects,
      caution,
      realCode,
      later,
      amendment,
      answer
    }),
    signal
  );
  if (decision.choice === 'allow-for-task') {
    rootLog.add({ type: 'allowed', effects, scope });
  } else if (decision.choice === 'approve-all') {
    later.forEach(call => activity.approved.add(call));
  }
  return verdictOf(decision, proposal, amendment);
}

function verdictOf(
  decision: Decision,
  proposal: Proposal,
  { view: amended, note }: Amendment
): Verdict {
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
