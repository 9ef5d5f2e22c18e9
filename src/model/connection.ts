import { Model, ModelRequest } from './model';
import { Profile } from './profile';
import { ProtocolChoice } from './protocol-choice';

/** A profile that is ready for requests, with its open questions answered. */
export interface Connection extends ProtocolChoice {
  profile: Profile;
  /** Retries passing faults by itself. */
  model: Model;
  contextWindow: number;
  /** Whether nobody has told the window, so that `contextWindow` is a guess. */
  windowAssumed: boolean;
  /** The size of a request from which its tokens cost more. Undefined if the user has set the window. */
  priceStep: number | undefined;
  vision: boolean;
  /** The body that `model` would send for a request. */
  body(request: ModelRequest): unknown;
}
