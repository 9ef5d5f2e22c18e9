import { Translation } from '../base/translation';
import { Connection } from './connection';
import { Endpoint, Transport } from './endpoint';
import { ModelFacts } from './facts';
import { withoutSecrets } from './masking';
import { ModelError, ModelEvent } from './model';
import { formatOf } from './presets';
import { listedLimits } from './prices';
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
  const { selfHosted, server } = facts;
  // The table's figures are those of hosted models, and a local server has a window of its own.
  const listed =
    profile.contextWindow || (selfHosted && facts.contextWindow)
      ? {}
      : await listedLimits(profile);
  const window = profile.contextWindow ?? facts.contextWindow ?? listed.window;
  const ownApi = server === 'ollama' && !profile.wireFormat;
  return {
    ...chooseProtocol(profile, facts, trans),
    profile,
    contextWindow: window ?? ASSUMED_WINDOW,
    windowAssumed: window === undefined,
    priceStep: listed.priceStep,
    vision: profile.vision ?? facts.vision ?? false,
    server,
    selfHosted,
    timeout: profile.timeout ?? (selfHosted ? 0 : HOSTED_TIMEOUT),
    wire: await loadWire[ownApi ? 'ollama' : formatOf(profile)](),
    transport,
    trans
  };
}

/** `provided`: the profile is the administrator's, so that its user cannot mend it. */
export function connect(
  endpoint: Endpoint,
  { retry = true, provided = false } = {}
): Connection {
  const { profile, trans } = endpoint;
  const model = new WireModel(endpoint);
  const sender = retry ? new RetryingModel(model, trans) : model;
  return {
    profile,
    protocol: endpoint.protocol,
    protocolReason: endpoint.protocolReason,
    contextWindow: endpoint.contextWindow,
    windowAssumed: endpoint.windowAssumed,
    priceStep: endpoint.priceStep,
    vision: endpoint.vision,
    model: {
      stream(request, signal) {
        const events = sender.stream(withoutSecrets(request), signal);
        return provided ? referredToAdministrator(events, trans) : events;
      }
    },
    body: request => model.body(withoutSecrets(request))
  };
}

async function* referredToAdministrator(
  events: AsyncIterable<ModelEvent>,
  trans: Translation
): AsyncGenerator<ModelEvent> {
  try {
    yield* events;
  } catch (error) {
    if (!(error instanceof ModelError) || error.kind !== 'settings') {
      throw error;
    }
    const message = trans.__(
      'Your administrator provides this model, so pass this on to them: %1',
      error.message
    );
    throw new ModelError('other', message);
  }
}
