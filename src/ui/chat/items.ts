import { Phase } from '../../agent/activity';
import { TaskLog } from '../../task/log';
import { ToolCall } from '../../task/message';
import { CallRow, Row } from '../../task/rows';

/** A row of the log, or a part of the reply that is streaming in. */
export type Item =
  | Row
  | { type: 'draft'; text: string; reasoning: string }
  | { type: 'draft-call'; call: ToolCall };

/** The streaming reply, in the positions of its future rows, so that React reuses the elements. */
export function draftItems(phase: Phase): Item[] {
  if (phase.name !== 'requesting') {
    return [];
  }
  const { text, reasoning, calls } = phase.draft;
  const reply: Item[] =
    text.trim() || reasoning ? [{ type: 'draft', text, reasoning }] : [];
  return [
    ...reply,
    ...calls.map((call): Item => ({ type: 'draft-call', call }))
  ];
}

/** The row of the call that the task is working on. */
export function openCallRow({ rows, state }: TaskLog): CallRow | undefined {
  const call = state.openCalls[0]?.call;
  return rows.findLast(
    (row): row is CallRow => row.type === 'call' && row.call === call
  );
}
