/**
 * What each provider wants in a request. The companion's half of this table (models/providers.py)
 * has the addresses and keys; faults.ts knows the providers' errors.
 */
import { ModelFacts } from './facts';
import { Profile, WireFormat } from './profile';
import { Quirks } from './quirks';

interface Preset extends Quirks {
  format?: WireFormat;
}

/** A provider that is not listed speaks plain Chat Completions. */
const PRESETS: Record<string, Preset> = {
  openai: { format: 'responses', needsCompletionCap: true },
  azure: { format: 'responses', needsCompletionCap: true },
  anthropic: { format: 'messages' },
  gemini: { needsSignatures: true, needsPlainSchemas: true },
  openrouter: { needsNestedEffort: true, needsCacheMark: true },
  deepseek: { needsReasoning: true, needsThinkingSwitch: true },
  mistral: {
    refusesUsageOption: true,
    needsShortIds: true,
    needsReplyAfterResults: true
  },
  groq: { refusesReasoning: true, needsCompletionCap: true },
  'llama.cpp': { reportsProgress: true, takesTemplateOptions: true }
};

export function quirksOf(
  { provider }: Profile,
  server: ModelFacts['server']
): Quirks {
  return PRESETS[server ?? provider] ?? {};
}

export function formatOf({ provider, wireFormat }: Profile): WireFormat {
  return wireFormat ?? PRESETS[provider]?.format ?? 'chat';
}
