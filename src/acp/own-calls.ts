/* The cards of calls that do not go through Sidecell's pipeline. */
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { Decision } from '../agent/activity';
import { Amendment } from '../agent/calls/amendment';
import { maskedText } from '../agent/calls/result';
import { TurnContext } from '../agent/turn-context';
import { firstLine } from '../base/plain-text';
import { newId } from '../notebook/cell-ids';
import { CallStatus, CallView } from '../task/entry';
import { BOUND_TOOLS } from '../tools/outside';
import { AgentFacts } from './agent';

const TITLE_LENGTH = 120;
const RESULT_TOKENS = 2000;
const ONLY_READS = ['read', 'search', 'fetch', 'think'];

/** Whether a call is for `sidecell mcp`, by any of the ways in which agents spell such a name. */
export function isForSidecell(
  { name, title }: ToolCallUpdate,
  { server }: AgentFacts
): boolean {
  const spelling = new RegExp(`^(?:mcp__)?${server.name}(?:__?|: )(\\w+)$`);
  return [name, title].some(text =>
    BOUND_TOOLS.includes(spelling.exec(text ?? '')?.[1] ?? '')
  );
}

/** Logs a call that has ended. It cannot be logged earlier, as other calls go on meanwhile. */
export async function logOwnCall(
  call: ToolCallUpdate,
  agent: AgentFacts,
  turn: TurnContext
): Promise<void> {
  const [title, input, text] = await Promise.all([
    titleOf(call, agent, turn),
    maskedText(inputOf(call), RESULT_TOKENS, turn),
    maskedText(outputOf(call), RESULT_TOKENS, turn)
  ]);
  const view = openCard(title, input, agent, turn);
  const outside = !ONLY_READS.includes(call.kind ?? '') || undefined;
  const status: CallStatus =
    call.status === 'completed'
      ? 'ok'
      : call.status === 'failed'
        ? 'error'
        : 'unknown';
  turn.log.add({ type: 'tool-started', ...view, outside });
  turn.log.add({
    type: 'tool-ended',
    callId: view.callId,
    status,
    text: text || 'No output.'
  });
}

/** Asks the user each time, whatever is approved in advance, since Sidecell cannot tell what the call does. */
export async function askAboutOwnCall(
  call: ToolCallUpdate,
  agent: AgentFacts,
  turn: TurnContext
): Promise<Decision> {
  const { activity, host, log, signal } = turn;
  const title = host.trans.__(
    'Permission for %1',
    await titleOf(call, agent, turn)
  );
  // The card's own title may be cut, and the user must see all that they allow.
  const input = [inputOf(call) || call.title, outputOf(call)]
    .filter(Boolean)
    .join('\n');
  const view = openCard(title, await host.redact(input), agent, turn);
  const { callId } = view;
  log.add({ type: 'asked', ...view });
  activity.enter({ name: 'calling', callId });
  const caution = host.trans.__(
    "This is one of %1's own tools. Sidecell cannot check or undo what it does.",
    agent.name
  );
  const amendment = new Amendment(view);
  const decision = await activity.ask<Decision>(
    answer => ({ kind: 'approval', effects: [], caution, amendment, answer }),
    signal
  );
  const rejected = decision.choice === 'reject';
  log.add({
    type: 'tool-ended',
    callId,
    status: rejected ? 'rejected' : 'ok',
    text: rejected ? 'The user rejected this call.' : 'The user allowed it.'
  });
  return decision;
}

function openCard(
  title: string,
  input: string,
  { name }: AgentFacts,
  { log }: TurnContext
): CallView {
  const id = newId(9);
  const call = { id, name: 'own_tool', arguments: JSON.stringify({ title }) };
  log.add({ type: 'reply', text: '', model: name, calls: [call] });
  return { callId: id, title, changes: [], code: input || undefined };
}

async function titleOf(
  { kind, name, title }: ToolCallUpdate,
  agent: AgentFacts,
  { host }: TurnContext
): Promise<string> {
  const text = await host.redact(title ?? name ?? kind ?? '');
  return `${agent.name}: ${firstLine(text, TITLE_LENGTH)}`;
}

function inputOf({ rawInput }: ToolCallUpdate): string {
  return rawInput ? JSON.stringify(rawInput, null, 2) : '';
}

function outputOf({ content, rawOutput }: ToolCallUpdate): string {
  const parts = (content ?? []).flatMap(part => {
    if (part.type === 'diff') {
      return `${part.path}\n${part.newText}`;
    }
    return part.type === 'content' && part.content.type === 'text'
      ? part.content.text
      : [];
  });
  return parts.join('\n') || (rawOutput ? JSON.stringify(rawOutput) : '');
}
