/** A profile's options, as far as its endpoint takes them. */
import { Profile } from './profile';
import { Target } from './wire';

const ROOM_TO_THINK = 8000;

export function effortFor({
  profile,
  quirks
}: Target): Profile['reasoningEffort'] {
  return quirks.refusesEffort ? null : profile.reasoningEffort;
}

/** Someone who asks for a short reply has no use for minutes of thinking, unless the profile says so. */
export function wantsNoThinking(target: Target): boolean {
  const effort = effortFor(target);
  return effort === 'none' || (!effort && !!target.sampling);
}

export function capFor({ profile, quirks, sampling }: Target): number | null {
  const { highestCap = Infinity, affordableCap, thinksFirst } = quirks;
  const asked =
    sampling && sampling.maxOutput + (thinksFirst ? ROOM_TO_THINK : 0);
  const wanted = profile.maxOutput ?? asked ?? affordableCap;
  return wanted
    ? Math.min(wanted, highestCap, affordableCap ?? Infinity)
    : null;
}

export function temperatureField({ quirks, sampling }: Target): {
  temperature?: number;
} {
  return sampling && !quirks.refusesTemperature
    ? { temperature: sampling.temperature }
    : {};
}
