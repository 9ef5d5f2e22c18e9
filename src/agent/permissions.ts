import { DEFAULT_MODE, Mode } from '../modes/mode';
import { Project } from '../modes/project';
import { TaskLog } from '../task/log';
import { Host } from './host';
import { permitted, Policy } from './policy';
import { limited } from './turn-mode';

/** What a task may do now. */
export interface Permissions {
  /** The task's mode, less the rights that the policy or the message withholds. */
  mode: Mode;
  policy: Policy;
  /** The names of the tools that are switched off. */
  disabled: string[];
}

export function permissionsOf(
  log: TaskLog,
  project: Project,
  host: Host
): Permissions {
  const policy = host.policy();
  const settings = host.settings();
  const chosen = limited(modeOf(project, log.state.mode), log);
  return {
    mode: permitted(chosen, policy),
    policy,
    disabled: [
      ...policy.disabledTools,
      ...settings.disabledTools,
      ...(settings.todoList ? [] : ['update_todo_list'])
    ]
  };
}

function modeOf({ modes }: Project, slug: string): Mode {
  const mode =
    modes.find(candidate => candidate.slug === slug) ??
    modes.find(candidate => candidate.slug === DEFAULT_MODE);
  if (!mode) {
    throw new Error(`The mode ${DEFAULT_MODE} is missing.`);
  }
  return mode;
}
