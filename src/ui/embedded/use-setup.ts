import { useCallback, useEffect, useMemo, useRef } from 'react';
import { EMBEDDED_URL, EmbeddedSetup } from '../../server/embedded';
import { Profiles, StoredProfile } from '../../server/profiles';
import { messageOf } from '../../base/errors';
import { BLANK, draftOf } from '../models/draft';
import { useWork } from '../models/use-work';
import { useObservable } from '../use-observable';

export interface SetupState {
  setup: EmbeddedSetup;
  /** A model whose set-up has ended while no page was watching, so that it has no profile yet. */
  unsaved: string | undefined;
  save: (model: string) => void;
  /** Removes the default model's file, and its profile with it. */
  remove: () => void;
  error: string | undefined;
}

/** The embedded model's set-up, which ends in a saved profile. */
export function useSetup(profiles: Profiles, onSaved: () => void): SetupState {
  const setup = useMemo(
    () => new EmbeddedSetup(profiles.companion),
    [profiles]
  );
  useObservable(setup);
  const { run, error } = useWork();
  const saved = useRef(onSaved);
  useEffect(() => {
    saved.current = onSaved;
  });
  const save = useCallback(
    (model: string) =>
      run(() => saveProfile(profiles, model).then(saved.current)),
    [profiles, run]
  );
  useEffect(() => setup.watch(save), [setup, save]);

  const remove = (): void =>
    run(async () => {
      const stored = storedProfile(profiles);
      const removed = await setup.removeDownload();
      if (removed && stored && stored.model === setup.status?.model) {
        await profiles.remove(stored.id);
      }
    });
  const told = setup.problem ?? setup.status?.failure ?? undefined;
  const ready = setup.status?.ready ?? undefined;
  const unsaved = ready === storedProfile(profiles)?.model ? undefined : ready;
  return {
    setup,
    unsaved,
    save,
    remove,
    error: error ? messageOf(error) : told
  };
}

/** There is one embedded model at a time, so its profile is reused. */
async function saveProfile(profiles: Profiles, model: string): Promise<void> {
  await profiles.refresh();
  const stored = storedProfile(profiles);
  const fresh = { ...BLANK, provider: 'llama.cpp', baseUrl: EMBEDDED_URL };
  await profiles.save({ ...(stored ? draftOf(stored) : fresh), model });
}

function storedProfile(profiles: Profiles): StoredProfile | undefined {
  return profiles.all.find(
    ({ baseUrl, fromEnvironment, provided }) =>
      baseUrl === EMBEDDED_URL && !fromEnvironment && !provided
  );
}
