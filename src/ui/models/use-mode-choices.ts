import { DEFAULT_MODE } from '../../modes/mode';
import { modeName } from '../labels';
import { useServices } from '../services';
import { useObservable } from '../use-observable';

interface ModeChoices {
  /** The names of the modes for which the user has picked the profile. */
  modes: string[];
  forget: () => Promise<void>;
  makeDefault: () => Promise<void>;
}

/** A profile's place among the models that the user has picked for single modes. */
export function useModeChoices(id: string): ModeChoices {
  const { agent, preferences, profiles, projects } = useServices();
  useObservable(preferences);
  const choices = Object.entries(preferences.value.modeProfiles);
  const task = agent.shown?.root;
  const project = projects.get(task?.workspace.path ?? '');
  const keep = (kept: typeof choices): Promise<void> =>
    preferences.set('modeProfiles', Object.fromEntries(kept));
  return {
    modes: choices
      .filter(([, chosen]) => chosen === id)
      .map(([slug]) => modeName(project, slug)),
    forget: () => keep(choices.filter(([, chosen]) => chosen !== id)),
    async makeDefault() {
      await profiles.setDefault(id);
      // A pick for the mode that tasks start in would hide the default.
      await keep(choices.filter(([slug]) => slug !== DEFAULT_MODE));
      if (task?.log.state.profile && !task.log.begun) {
        task.pickProfile(id);
      }
    }
  };
}
