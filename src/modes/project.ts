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
  /** Where its other files are: from the notebook's folder, or absolute for one of the user's. */
  folder: string;
  /** The slug of the only mode that the skill is for. */
  mode?: string;
}

/** A skill as the model meets it. One of Sidecell's own has no folder. */
export type Procedure = Pick<Skill, 'name' | 'description' | 'body'> &
  Partial<Pick<Skill, 'folder'>>;

/** A `system-prompt-{mode}` file, which replaces the standard sections. */
export interface SystemPrompt {
  source: Source;
  mode: string;
  text: string;
}

/** A project's mode that may do more than the built-in one whose slug it takes. */
export interface Widening {
  mode: Mode;
  groups: ToolGroup[];
}

/** All that files and settings say about working in one notebook. */
export interface Project {
  /** The notebook's path from the server root. */
  notebook: string;
  /** Always includes the default mode. */
  modes: Mode[];
  skills: Skill[];
  /** Sidecell's own, where they are of use. */
  builtInSkills?: Procedure[];
  commands: Command[];
  /** For all modes, and in the prompt's order within each kind. */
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
  /** Why the files could not be read this time. The rest is then as it was last read. */
  failure?: string;
  /** What could not be loaded, each a translated sentence that the user must see. */
  warnings: string[];
}

/** Those of a project's rules or skills that apply in a mode. */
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

/** The skills of a mode. One that is for this mode alone hides a general one of its name. */
export function skillsOf({ skills }: Project, slug: string): Skill[] {
  const usable = forMode(skills, slug);
  return usable.filter(
    skill =>
      skill.mode ||
      !usable.some(({ name, mode }) => mode && name === skill.name)
  );
}

/** The skills that the model may load in a mode. A file's hides a built-in one of its name. */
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
