import { Translation } from '../base/translation';
import { Mode } from '../modes/mode';
import { Project } from '../modes/project';
import { TaskLog } from '../task/log';
import { Host } from './host';
import { permitted, Policy } from './policy';
import { limited } from './turn-mode';

/** Switching this tool off forbids shell commands in cells too. */
export const SHELL_TOOL = 'execute_command';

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
  const chosen = limited(modeOf(project, log.state.mode, host.trans), log);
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

/** No other mode stands in for one that is broken or gone, since it might have more rights. */
function modeOf(project: Project, slug: string, trans: Translation): Mode {
  const mode = project.modes.find(candidate => candidate.slug === slug);
  if (!mode) {
    const advice = trans.__(
      'The mode "%1" is broken or gone, so this task has paused. Mend the mode, or pick another.',
      slug
    );
    throw new Error([advice, ...project.warnings].join('\n'));
  }
  return mode;
}
