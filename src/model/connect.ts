import { z } from 'zod';
import { Translation } from '../workspace/translation';
import { ChatModel } from './chat/model';
import { Connection } from './connection';
import { Endpoint, Transport } from './endpoint';
import { withoutSecrets } from './masking';
import { listedWindow } from './prices';
import { Profile } from './profile';
import { RetryingModel } from './retry';

/** What an endpoint says about one of its models. Null: it does not say. */
export const modelFacts = z.object({
  contextWindow: z.number().nullable(),
  vision: z.boolean().nullable(),
  selfHosted: z.boolean()
});
export type ModelFacts = z.infer<typeof modelFacts>;

/** If this is too much, the endpoint reports an overflow, and the task is condensed. */
const ASSUMED_WINDOW = 128_000;

/** Settles what the profile leaves open: by the endpoint's word, or else by the price table's. */
export async function endpointOf(
  profile: Profile,
  facts: ModelFacts,
  transport: Transport,
  trans: Translation
): Promise<Endpoint> {
  const contextWindow =
    profile.contextWindow ??
    facts.contextWindow ??
    (await listedWindow(profile)) ??
    ASSUMED_WINDOW;
  const vision = profile.vision ?? facts.vision ?? false;
  const { selfHosted } = facts;
  return { profile, contextWindow, vision, selfHosted, transport, trans };
}

export function connect(endpoint: Endpoint, { retry = true } = {}): Connection {
  const { profile, contextWindow, vision, trans } = endpoint;
  const model = new ChatModel(endpoint);
  const sender = retry ? new RetryingModel(model, trans) : model;
  return {
    profile,
    contextWindow,
    vision,
    model: {
      stream: (request, signal) =>
        sender.stream(withoutSecrets(request), signal)
    },
    body: request => model.body(withoutSecrets(request))
  };
}
