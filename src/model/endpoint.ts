import { Translation } from '../base/translation';
import { ModelFacts } from './facts';
import { Profile } from './profile';
import { ProtocolChoice } from './protocol-choice';
import { Wire } from './wire';

/** All that it takes to reach one model. */
export interface Endpoint extends ProtocolChoice {
  profile: Profile;
  contextWindow: number;
  /** Whether nobody has told the window, so that `contextWindow` is a guess. */
  windowAssumed: boolean;
  /** The size of a request from which its tokens cost more. */
  priceStep: number | undefined;
  vision: boolean;
  server: ModelFacts['server'];
  /** Whether the user or their organisation serves the model, so that list prices do not apply. */
  selfHosted: boolean;
  /** Seconds that the model may be silent; 0 for no limit. */
  timeout: number;
  wire: Wire;
  transport: Transport;
  trans: Translation;
}

/** The way to an endpoint. It adds the credentials. */
export interface Transport {
  /** What stands for the profile's base URL. */
  url: string;
  /** Resolves with the endpoint's own response; a fault on the way there is a `ModelError`. */
  fetch(url: string, init: RequestInit): Promise<Response>;
}
