import { ProfileDraft, Profiles, StoredProfile } from '../../server/profiles';

export const BLANK: ProfileDraft = {
  name: '',
  provider: 'openai-compatible',
  baseUrl: '',
  model: '',
  protocol: 'auto',
  failedToolTest: null,
  contextWindow: null,
  vision: null,
  compact: null,
  hideVendor: false,
  wireFormat: null,
  reasoningEffort: null,
  maxOutput: null,
  timeout: null
};

/** A name that is just the model's is left blank, so that it follows the model. */
export function draftOf(profile: StoredProfile): ProfileDraft {
  const name = profile.name === profile.model ? '' : profile.name;
  return { ...profile, name };
}

function originOf(url: string): string {
  return /^[^/]*\/\/[^/]*/.exec(url.trim().toLowerCase())?.[0] ?? url;
}

export function hostOf(url: string): string {
  return originOf(url).replace(/^.*\/\//, '');
}

export function providerName(profiles: Profiles, id: string): string {
  return profiles.providers.find(provider => provider.id === id)?.name ?? id;
}

export function keepsKey(draft: ProfileDraft, stored?: StoredProfile): boolean {
  return !!stored?.hasKey && draft.key === undefined;
}

export function keepsHeaders(
  draft: ProfileDraft,
  stored?: StoredProfile
): boolean {
  return !!stored?.headerNames.length && draft.headers === undefined;
}

/** Whether the draft would take its stored key or headers to another endpoint. */
export function movesKey(draft: ProfileDraft, stored?: StoredProfile): boolean {
  return (
    (keepsKey(draft, stored) || keepsHeaders(draft, stored)) &&
    originOf(draft.baseUrl) !== originOf(stored?.baseUrl ?? '')
  );
}

/** The server's variable that the draft would take its key from, for want of its own. */
export function keyVariableOf(
  draft: ProfileDraft,
  profiles: Profiles
): string | null {
  const provider = profiles.providers.find(({ id }) => id === draft.provider);
  return provider && originOf(provider.baseUrl) === originOf(draft.baseUrl)
    ? provider.keyVariable
    : null;
}
