import type Anthropic from '@anthropic-ai/sdk';
import { effortFor } from '../options';
import { Target } from '../wire';

/** A message, always as blocks. */
export interface Entry {
  role: 'user' | 'assistant';
  content: Anthropic.ContentBlockParam[];
}

const BUDGETS = { low: 2048, medium: 8192, high: 16_000 };
const SMALLEST_BUDGET = 1024;

/** The profile's reasoning effort in Claude's terms. Without one, the model's own default applies. */
export function thinkingFields(
  entries: Entry[],
  cap: number,
  target: Target
): Pick<Anthropic.MessageCreateParams, 'thinking' | 'output_config'> {
  const effort = effortFor(target);
  if (effort === null) {
    return {};
  }
  if (effort === 'none') {
    return { thinking: { type: 'disabled' } };
  }
  if (!target.quirks.needsThinkingBudget) {
    return {
      thinking: { type: 'adaptive', display: 'summarized' },
      output_config: { effort }
    };
  }
  const budget = Math.min(BUDGETS[effort], Math.floor(cap / 2));
  return budget >= SMALLEST_BUDGET && mayThink(entries)
    ? { thinking: { type: 'enabled', budget_tokens: budget } }
    : {};
}

/** With a budget, a run of tool calls that began without thinking cannot go on with it. */
function mayThink(entries: Entry[]): boolean {
  const asked = entries.findLastIndex(
    ({ role, content }) => role === 'user' && content[0]?.type !== 'tool_result'
  );
  return entries[asked + 1]?.content[0]?.type.endsWith('thinking') ?? true;
}
