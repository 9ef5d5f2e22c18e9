/** A profile's options, as far as its endpoint takes them. */
import { Profile } from './profile';
import { Target } from './wire';

export function effortFor({
  profile,
  quirks
}: Target): Profile['reasoningEffort'] {
  return quirks.refusesEffort ? null : profile.reasoningEffort;
}

export function capFor({ profile, quirks }: Target): number | null {
  const { maxOutput } = profile;
  return maxOutput && Math.min(maxOutput, quirks.highestCap ?? Infinity);
}
