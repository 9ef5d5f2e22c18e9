import { useEffect, useState } from 'react';
import { ProfileDraft, Profiles, StoredProfile } from '../../server/profiles';
import { keepsKey, keyVariableOf, movesKey } from './draft';
import { useWork, Work } from './use-work';

interface DraftState {
  draft: ProfileDraft;
  stored: StoredProfile | undefined;
  listing: Work<string[]>;
  change: (fields: Partial<ProfileDraft>) => void;
  /** To be called when the user leaves the URL, the key or the headers: a half-typed address is never contacted. */
  settle: () => void;
}

/** A profile being edited, and the models that its endpoint lists. */
export function useDraft(
  profiles: Profiles,
  initial: ProfileDraft
): DraftState {
  const [draft, setDraft] = useState(initial);
  const [settled, setSettled] = useState(initial);
  const listing = useWork<string[]>();
  const { run, clear } = listing;
  const stored = profiles.all.find(({ id }) => id === initial.id);
  const reachable = canList(settled, stored, profiles);

  useEffect(() => {
    if (!reachable) {
      clear();
      return;
    }
    run(async signal => {
      const { models, suggested } = await profiles.listModels(settled, signal);
      signal.throwIfAborted();
      setDraft(now => ({ ...now, model: now.model || (suggested ?? '') }));
      return models;
    });
  }, [profiles, settled, reachable, run, clear]);

  const change = (fields: Partial<ProfileDraft>): void => {
    const moved = 'baseUrl' in fields && { failedToolTest: null };
    setDraft(now => ({ ...now, ...moved, ...fields }));
    if (fields.provider || fields.moveKey) {
      setSettled({ ...draft, ...fields });
    }
  };
  const settle = (): void => {
    const same = (['baseUrl', 'key', 'headers'] as const).every(
      field => draft[field] === settled[field]
    );
    if (!same || listing.error) {
      setSettled({ ...draft });
    }
  };
  return { draft, stored, listing, change, settle };
}

function canList(
  draft: ProfileDraft,
  stored: StoredProfile | undefined,
  profiles: Profiles
): boolean {
  const { baseUrl, key, moveKey } = draft;
  const hasKey =
    keepsKey(draft, stored) || !!key || !!keyVariableOf(draft, profiles);
  const needsKey = profiles.providers.some(
    provider => provider.baseUrl === baseUrl && baseUrl.startsWith('https:')
  );
  return (
    baseUrl.trim() !== '' &&
    (hasKey || !needsKey) &&
    (!!moveKey || !movesKey(draft, stored))
  );
}
