import { Model, ModelRequest } from './model';
import { Profile } from './profile';

/** A profile that is ready for requests, with its open questions answered. */
export interface Connection {
  profile: Profile;
  /** Retries passing faults by itself. */
  model: Model;
  contextWindow: number;
  vision: boolean;
  /** The body that `model` would send for a request. */
  body(request: ModelRequest): unknown;
}
