import React, { useSyncExternalStore } from 'react';
import { isAgent } from '../../model/profile';
import { Picker } from '../controls/picker';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { useTaskProfile } from '../use-task-profile';

export function ModePicker(): JSX.Element {
  const { projects } = useServices();
  const { driver, root } = useChat().conversation;
  const { active } = root;
  const trans = useTrans();
  const { log } = active;
  const current = useSyncExternalStore(log.subscribe, () => log.state.mode);
  const { modes } = projects.get(active.workspace.path);
  return (
    <Picker
      label={trans.__('Mode')}
      value={current}
      options={modes.map(mode => ({ ...mode, value: mode.slug }))}
      disabled={driver !== undefined}
      onChange={slug => active.setMode(slug)}
    />
  );
}

/** Sets the task's model, and the one that later tasks start with in this mode. */
export function ModelPicker(): JSX.Element {
  const { preferences, profiles } = useServices();
  const { driver, root } = useChat().conversation;
  const { active } = root;
  const profile = useTaskProfile();
  const trans = useTrans();
  const choose = (id: string): Promise<void> => {
    const { modeProfiles } = preferences.value;
    active.pickProfile(id);
    return reporting(trans.__('The setting could not be saved'), () =>
      preferences.set('modeProfiles', {
        ...modeProfiles,
        [active.log.state.mode]: id
      })
    );
  };
  return (
    <Picker
      label={trans.__('Model')}
      value={profile?.id ?? trans.__('Pick a model')}
      options={profiles.all.map(each => ({
        value: each.id,
        name: each.name,
        description: isAgent(each)
          ? trans.__('Outside agent')
          : trans.__('%1 at %2', each.model, each.baseUrl)
      }))}
      disabled={driver !== undefined}
      onChange={id => void choose(id)}
    />
  );
}
