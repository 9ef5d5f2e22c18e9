import { Translation } from '../base/translation';
import { Connection } from './connection';
import { Endpoint, Transport } from './endpoint';
import { ModelFacts } from './facts';
import { withoutSecrets } from './masking';
import { formatOf } from './presets';
import { listedWindow } from './prices';
import { Profile } from './profile';
import { chooseProtocol } from './protocol-choice';
import { RetryingModel } from './retry';
import { WireModel } from './wire-model';
import { loadWire } from './wires';

/** If this is too much, the endpoint reports an overflow, and the task is condensed. */
const ASSUMED_WINDOW = 128_000;

/** In seconds. A self-hosted model has no limit, as a CPU can take longer over one prompt. */
const HOSTED_TIMEOUT = 600;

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
  const timeout = profile.timeout ?? (selfHosted ? 0 : HOSTED_TIMEOUT);
  const wire = await loadWire[formatOf(profile)]();
  return {
    ...chooseProtocol(profile, facts, trans),
    profile,
    contextWindow,
    vision,
    selfHosted,
    timeout,
    wire,
    transport,
    trans
  };
}

export function connect(endpoint: Endpoint, { retry = true } = {}): Connection {
  const { profile, contextWindow, vision, trans } = endpoint;
  const model = new WireModel(endpoint);
  const sender = retry ? new RetryingModel(model, trans) : model;
  return {
    profile,
    protocol: endpoint.protocol,
    protocolReason: endpoint.protocolReason,
    contextWindow,
    vision,
    model: {
      stream: (request, signal) =>
        sender.stream(withoutSecrets(request), signal)
    },
    body: request => model.body(withoutSecrets(request))
  };
}
