/** A profile's options, as far as its endpoint takes them. */
import { Profile } from './profile';
import { Target } from './wire';

export function effortFor({
  profile,
  quirks
}: Target): Profile['reasoningEffort'] {
  return quirks.refusesEffort ? null : profile.reasoningEffort;
}

export function capFor({ profile, quirks, sampling }: Target): number | null {
  const maxOutput = profile.maxOutput ?? sampling?.maxOutput ?? null;
  return maxOutput && Math.min(maxOutput, quirks.highestCap ?? Infinity);
}

export function temperatureField({ quirks, sampling }: Target): {
  temperature?: number;
} {
  return sampling && !quirks.refusesTemperature
    ? { temperature: sampling.temperature }
    : {};
}
