import { Translation } from '../../base/translation';
import { MCP_SKILL } from '../../modes/built-in-skill';
import init from '../../modes/built-in/init.md';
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
  /** The id of a JupyterLab command to run first. */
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

/** A JupyterLab command that has a short slash name. */
export interface SlashAction {
  name: string;
  description: string;
  command: string;
  /** Whether text after its name is a message, to be sent once the command has run. */
  leads?: boolean;
}

/** Everything that can follow a slash in a mode. If two have the same name, the first wins. */
export function slashesOf(
  project: Project,
  mode: string,
  actions: readonly SlashAction[],
  trans: Translation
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
    // The prompt lists this skill only once a server exists, so the message carries its text.
    {
      kind: 'skill',
      label: MCP_SKILL.name,
      detail: MCP_SKILL.description,
      effect: typed => ({ text: `${MCP_SKILL.body}\n${typed}`.trim() })
    } satisfies Slash,
    ...projectMemory(trans),
    ...actions.map(({ name, description, command, leads }): Slash => ({
      kind: 'action',
      label: name,
      detail: description,
      // A message such as "/undo the filter" asks for something narrower, so it goes to the model.
      effect: typed => (typed && !leads ? undefined : { command, text: typed })
    }))
  ];
  return all.filter(slash => slash === named(slash.label, all));
}

function projectMemory(trans: Translation): Slash[] {
  return [
    {
      kind: 'action',
      label: 'init',
      detail: trans.__("Draft rules from this folder's notebooks and data"),
      effect: typed => ({
        text: `${init}\n${typed}`.trim(),
        mode: { slug: 'ask', readOnly: true }
      })
    },
    {
      kind: 'command',
      label: 'remember',
      detail: trans.__("Propose a line for the project's rules"),
      effect: typed => ({
        text: `Remember this: ${typed || 'what I have just told you.'}`
      })
    }
  ];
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
