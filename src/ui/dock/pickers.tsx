import React from 'react';
import { Picker } from '../controls/picker';
import { reporting } from '../project/dialogs';
import { useChat, useServices } from '../services';
import { useTrans } from '../translation';
import { useObservable } from '../use-observable';

export function ModePicker(): JSX.Element {
  const { projects } = useServices();
  const { active } = useChat().conversation.root;
  const trans = useTrans();
  useObservable(active.log);
  const { modes } = projects.get(active.workspace.path);
  return (
    <Picker
      label={trans.__('Mode')}
      value={active.log.state.mode}
      options={modes.map(mode => ({ ...mode, value: mode.slug }))}
      onChange={slug => active.setMode(slug)}
    />
  );
}

/** Each mode remembers its own model. */
export function ModelPicker(): JSX.Element {
  const { preferences, profiles } = useServices();
  const { log } = useChat().conversation.root.active;
  useObservable(log);
  const { mode } = log.state;
  const trans = useTrans();
  const { modeProfiles } = preferences.value;
  const choose = (id: string): Promise<void> =>
    reporting(trans.__('The setting could not be saved'), () =>
      preferences.set('modeProfiles', { ...modeProfiles, [mode]: id })
    );
  return (
    <Picker
      label={trans.__('Model')}
      value={profiles.find(modeProfiles[mode])?.id ?? ''}
      options={profiles.all.map(({ id, name, model, baseUrl }) => ({
        value: id,
        name,
        description: trans.__('%1 at %2', model, baseUrl)
      }))}
      onChange={id => void choose(id)}
    />
  );
}
