import { Project } from '../modes/project';
import { CallStatus, Effect } from '../task/entry';
import { TaskSummary } from '../task/summary';
import { Translation } from '../base/translation';

export function modeName({ modes }: Project, slug: string): string {
  return modes.find(mode => mode.slug === slug)?.name ?? slug;
}

export function effectLabels(
  trans: Translation
): Record<Effect, { name: string; description: string }> {
  return {
    read: {
      name: trans.__('Read'),
      description: trans.__('Look at cells, variables and files')
    },
    edit: {
      name: trans.__('Edit'),
      description: trans.__('Change cells and files')
    },
    execute: {
      name: trans.__('Run'),
      description: trans.__('Run code and commands with your rights')
    },
    external: {
      name: trans.__('Web'),
      description: trans.__('Fetch web pages')
    },
    mcp: {
      name: trans.__('MCP'),
      description: trans.__('Call the tools of MCP servers')
    },
    delegate: {
      name: trans.__('Delegate'),
      description: trans.__('Switch modes, start and finish subtasks')
    }
  };
}

/** For a proposal whose cell the user has edited meanwhile. `message` goes to the model. */
export function outdatedWords(
  trans: Translation
): Record<'warning' | 'action' | 'message', string> {
  return {
    warning: trans.__(
      'You have changed this cell since, so this can no longer be approved.'
    ),
    action: trans.__('Propose again'),
    message: trans.__(
      'I have changed this cell. Propose that again, on my version.'
    )
  };
}

export function callStatusLabels(
  trans: Translation
): Record<CallStatus, string> {
  return {
    ok: trans.__('Done'),
    error: trans.__('Failed'),
    rejected: trans.__('Rejected'),
    skipped: trans.__('Skipped'),
    stopped: trans.__('Stopped'),
    running: trans.__('Still running'),
    'ran-on': trans.__('Ran to its end'),
    unfinished: trans.__('Unfinished'),
    unknown: trans.__('Outcome unknown')
  };
}

export function taskStatusLabels(
  trans: Translation
): Record<TaskSummary['status'], string> {
  return {
    active: trans.__('Unfinished'),
    delegated: trans.__('In a subtask'),
    done: trans.__('Answered'),
    stopped: trans.__('Stopped'),
    error: trans.__('Failed'),
    completed: trans.__('Completed'),
    abandoned: trans.__('Abandoned')
  };
}
