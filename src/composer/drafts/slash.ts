import { MCP_SKILL } from '../../modes/built-in-skill';
import { promptOf } from '../../modes/command';
import { Project, skillsOf } from '../../modes/project';
import { UserMessage } from '../../task/attachment';

/** What a message that starts with a slash does. Without `text` it sends nothing. */
export interface Effect {
  text?: string;
  /** The slug of a mode to switch to. */
  switchTo?: string;
  /** The mode for this message's turn alone. */
  mode?: UserMessage['mode'];
  /** The id of a JupyterLab command to run. */
  command?: string;
}

/** One line of the `/` menu. */
export interface Slash {
  kind: 'command' | 'mode' | 'skill' | 'action';
  /** What follows the slash. */
  label: string;
  detail: string;
  /** `typed` is what follows the name. */
  effect(typed: string): Effect | undefined;
}

/** One of the application's own commands, under a short name. */
export interface SlashAction {
  name: string;
  description: string;
  command: string;
}

/** All that a slash can name in a mode. Of two with one name, the first counts. */
export function slashesOf(
  project: Project,
  mode: string,
  actions: readonly SlashAction[]
): Slash[] {
  const all = [
    ...project.commands.map((command): Slash => ({
      kind: 'command',
      label: command.name,
      detail: [command.argumentHint, command.description]
        .filter(Boolean)
        .join(' '),
      effect: typed => ({
        text: promptOf(command, typed),
        mode: command.mode ? { slug: command.mode } : undefined
      })
    })),
    ...project.modes.map(({ slug, description }): Slash => ({
      kind: 'mode',
      label: slug,
      detail: description,
      effect: text => ({ text, switchTo: slug })
    })),
    ...skillsOf(project, mode).map(({ name, description }): Slash => ({
      kind: 'skill',
      label: name.replace(/\s+/g, '-'),
      detail: description,
      effect: typed => ({ text: `Use the skill "${name}". ${typed}`.trim() })
    })),
    // Until there is a server the prompt does not list this skill, so the message has to carry it.
    {
      kind: 'skill',
      label: MCP_SKILL.name,
      detail: MCP_SKILL.description,
      effect: typed => ({ text: `${MCP_SKILL.body}\n${typed}`.trim() })
    } satisfies Slash,
    ...actions.map(({ name, description, command }): Slash => ({
      kind: 'action',
      label: name,
      detail: description,
      // "/undo the filter" asks for something narrower than the command does.
      effect: typed => (typed ? undefined : { command })
    }))
  ];
  return all.filter(slash => slash === named(slash.label, all));
}

/** What a message does. One that names no command, such as "/data is full", is sent as it is. */
export function effectOf(text: string, slashes: readonly Slash[]): Effect {
  const [, name = '', typed = ''] = /^\/(\S+)\s*([^]*)/.exec(text) ?? [];
  return named(name, slashes)?.effect(typed) ?? { text };
}

function named(name: string, slashes: readonly Slash[]): Slash | undefined {
  return slashes.find(
    ({ label }) => label.toLowerCase() === name.toLowerCase()
  );
}
