/*
 * Which model a task's conversation goes to. A task keeps its model from mode to mode, and passes
 * it on to its subtasks. Only a mode for which the user has chosen a model takes it elsewhere.
 */
import { isAgent, Profile } from '../model/profile';
import { DEFAULT_MODE } from '../modes/mode';
import { TaskLog } from '../task/log';
import { Host } from './host';
import { ownMode } from './turn-mode';

type Choices = Pick<Host, 'profiles' | 'settings'>;

/** The id of the profile that a task would use in a mode. That profile may have been deleted since. */
export function profileIdFor(
  log: TaskLog,
  choices: Choices,
  mode = log.state.mode
): string | undefined {
  const { profile, profiles } = log.state;
  return (
    profiles?.get(mode) ??
    chosenFor(mode, choices) ??
    profile?.id ??
    chosenFor(ownMode(log), choices) ??
    chosenFor(DEFAULT_MODE, choices) ??
    choices.profiles.defaultId
  );
}

/** The id of the outside agent that a task would use now, if its profile is one. */
export function agentIdFor(log: TaskLog, choices: Choices): string | undefined {
  const id = profileIdFor(log, choices);
  const profile = choices.profiles.all.find(each => each.id === id);
  return profile && isAgent(profile) ? profile.model : undefined;
}

/** Logs the task's model before a request, so that no later change of the settings moves the conversation. */
export function keepProfile(log: TaskLog, choices: Choices): void {
  const mode = ownMode(log);
  const id = profileIdFor(log, choices, mode);
  const { profile } = log.state;
  if (id && (id !== profile?.id || mode !== profile.mode)) {
    log.add({ type: 'profile', mode, id });
  }
}

/** The profile that the conversation would move to in another mode, unless it stays where it is. */
export function destinationIn(
  mode: string,
  log: TaskLog,
  choices: Choices
): Profile | undefined {
  const id = profileIdFor(log, choices, mode);
  return id === profileIdFor(log, choices)
    ? undefined
    : choices.profiles.all.find(profile => profile.id === id);
}

/** The choice of a deleted profile is void. While no profiles have loaded, a choice stands. */
function chosenFor(mode: string, choices: Choices): string | undefined {
  const { all } = choices.profiles;
  const id = new Map(Object.entries(choices.settings().modeProfiles)).get(mode);
  return all.length === 0 || all.some(profile => profile.id === id)
    ? id
    : undefined;
}
