import { useSyncExternalStore } from 'react';
import { profileIdFor } from '../agent/task-profile';
import { StoredProfile } from '../server/profiles';
import { useChat, useServices } from './services';

/** The profile that the next message goes to. Undefined if it has been deleted, or is no longer allowed. */
export function useTaskProfile(): StoredProfile | undefined {
  const { preferences, profiles } = useServices();
  const { log } = useChat().conversation.root.active;
  const settings = (): typeof preferences.value => preferences.value;
  const id = useSyncExternalStore(log.subscribe, () =>
    profileIdFor(log, { profiles, settings })
  );
  return profiles.all.find(profile => profile.id === id);
}
