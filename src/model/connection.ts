import { Model, ModelRequest } from './model';
import { Profile } from './profile';
import { ProtocolChoice } from './protocol-choice';

/** A profile that is ready for requests, with its open questions answered. */
export interface Connection extends ProtocolChoice {
  profile: Profile;
  /** Retries passing faults by itself. */
  model: Model;
  contextWindow: number;
  vision: boolean;
  /** The body that `model` would send for a request. */
  body(request: ModelRequest): unknown;
}
