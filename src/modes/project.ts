import { Command } from './command';
import { Mode, ToolGroup } from './mode';
import { Remark, Source } from './source';

export interface Rule {
  source: Source;
  /** `notebook`: kept in the metadata of the notebook at `source`. */
  kind: 'mode' | 'agents' | 'general' | 'notebook';
  /** The slug of the only mode that the rule is for. */
  mode?: string;
  text: string;
}

export interface Skill {
  name: string;
  description: string;
  body: string;
  source: Source;
  /**
   * The skill's folder: relative to the notebook's, or absolute for one of the user's own
   * skills.
   */
  folder: string;
  /** The slug of the only mode that the skill is for. */
  mode?: string;
}

/** What the model is given of a skill. Built-in skills have no folder. */
export type Procedure = Pick<Skill, 'name' | 'description' | 'body'> &
  Partial<Pick<Skill, 'folder'>>;

/** A `system-prompt-{mode}` file, which replaces the standard sections. */
export interface SystemPrompt {
  source: Source;
  mode: string;
  text: string;
}

/** A project's mode that has more rights than the built-in mode that it replaces. */
export interface Widening {
  mode: Mode;
  groups: ToolGroup[];
}

/** The modes, rules, skills and commands that apply to one notebook. */
export interface Project {
  /** The notebook's path from the server root. */
  notebook: string;
  modes: Mode[];
  skills: Skill[];
  /** Sidecell's own skills, if any are relevant to this notebook. */
  builtInSkills?: Procedure[];
  commands: Command[];
  /** The rules of all modes. Rules of the same kind are in the prompt's order. */
  rules: Rule[];
  /** Rules in the notebook's metadata that the user has not accepted yet. */
  pendingRules?: string;
  systemPrompts: SystemPrompt[];
  /** The language to answer in. Unless the user chose it, it is JupyterLab's. */
  language: { name: string; chosen: boolean };
  globalInstructions: string;
  hasIgnoreFile: boolean;
  /** Files that are left out by design, such as backups. */
  skipped: Remark[];
  /** Files, or parts of them, that should have loaded and did not. */
  faults: Remark[];
  widenings: Widening[];
  /** Why the files could not be read this time. The other fields then keep their last values. */
  failure?: string;
  /** What could not be loaded, each a translated sentence that the user must see. */
  warnings: string[];
}

/** Keeps the rules or skills that apply in a mode. */
export function forMode<T extends { mode?: string }>(
  items: T[],
  slug: string
): T[] {
  return items.filter(item => (item.mode ?? slug) === slug);
}

const RULE_ORDER: Rule['kind'][] = ['mode', 'agents', 'general', 'notebook'];

/** The rules of a mode, in the prompt's order. */
export function rulesOf({ rules }: Project, slug: string): Rule[] {
  return RULE_ORDER.flatMap(kind =>
    forMode(rules, slug).filter(rule => rule.kind === kind)
  );
}

/** The skills of a mode. A mode-specific skill hides a general one with the same name. */
export function skillsOf({ skills }: Project, slug: string): Skill[] {
  const usable = forMode(skills, slug);
  return usable.filter(
    skill =>
      skill.mode ||
      !usable.some(({ name, mode }) => mode && name === skill.name)
  );
}

/** The skills that the model may load in a mode. A skill from a file hides a built-in namesake. */
export function loadableSkills(project: Project, slug: string): Procedure[] {
  const own = skillsOf(project, slug);
  const builtIn = project.builtInSkills?.filter(
    skill => !own.some(({ name }) => name === skill.name)
  );
  return [...own, ...(builtIn ?? [])];
}

/** A project without any files. */
export function bareProject(modes: Mode[]): Project {
  return {
    notebook: 'Untitled.ipynb',
    modes,
    skills: [],
    commands: [],
    rules: [],
    systemPrompts: [],
    language: { name: 'English', chosen: false },
    globalInstructions: '',
    hasIgnoreFile: false,
    skipped: [],
    faults: [],
    widenings: [],
    warnings: []
  };
}
