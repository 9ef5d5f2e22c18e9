import { Refusal } from '../base/errors';
import { CompanionError } from './companion';

/** Passes on the companion's reason for turning down a tool's request, which is written for the model. */
export function asRefusal(error: unknown): never {
  throw error instanceof CompanionError && error.status < 500
    ? new Refusal(error.message)
    : error;
}
