import { z } from 'zod';
import { fingerprint } from '../base/fingerprint';

const wireFormat = z.enum(['chat', 'responses', 'messages']);
export type WireFormat = z.infer<typeof wireFormat>;

const protocol = z.enum(['native', 'xml', 'blocks']);
/** How a model acts: by the API's tool calls, by XML tags, or by fenced blocks of code. */
export type Protocol = z.infer<typeof protocol>;

/** A way to reach one model. The page never sees its key. */
export const profile = z.object({
  id: z.string(),
  name: z.string(),
  provider: z.string(),
  baseUrl: z.string(),
  model: z.string(),
  protocol: z.enum(['auto', ...protocol.options]),
  /** The model, if it could not make a native call when the user tested it. */
  failedToolTest: z.string().nullable(),
  /** Null: whatever the endpoint reports. */
  contextWindow: z.number().nullable(),
  vision: z.boolean().nullable(),
  /** Whether to use the compact prompt. Null: in small windows. */
  compact: z.boolean().nullable(),
  hideVendor: z.boolean(),
  /** Null: the provider's usual one. */
  wireFormat: wireFormat.nullable(),
  /** Null: the model's own default, as for `maxOutput`. */
  reasoningEffort: z.enum(['none', 'low', 'medium', 'high']).nullable(),
  maxOutput: z.number().nullable(),
  /** Seconds that the model may be silent; 0 for no limit. Null: by where the model runs. */
  timeout: z.number().nullable()
});

export type Profile = z.infer<typeof profile>;

/** The provider of a profile whose `model` is the id of an outside agent. It has no URL. */
export const AGENT_PROVIDER = 'agent';

export function isAgent({ provider }: Profile): boolean {
  return provider === AGENT_PROVIDER;
}

/** Whose reasoning fields are whose: they go back only to the model and endpoint that made them. */
export function replayScope({ baseUrl, model }: Profile): string {
  return `${baseUrl} ${model}`;
}

/** Tells one endpoint from another in a log, without its address, which can hold a token. */
export function endpointMark({ provider, baseUrl }: Profile): string {
  return fingerprint(`${provider} ${baseUrl}`);
}
