import { Translation } from '../base/translation';
import { parseCommand } from './command-file';
import { gatherModes, LastGoodModes, ModeOverrides } from './custom-modes';
import { Found, isMissed, sourceOf, whySkipped } from './found';
import { Mode } from './mode';
import { NotebookFacts } from './notebook-facts';
import { bareProject, Project } from './project';
import { parseRule, whyNotFor } from './rule-file';
import { parseSkill } from './skill-file';
import { labelOf, Source } from './source';

export interface ProjectSources {
  /** The user's files first, then each folder's from the server root down. */
  files: Found[];
  /** The absolute path of the user's config folder. */
  userFolder: string;
  /** The modes that other extensions have added. */
  addedModes: Mode[];
  notebook: NotebookFacts;
  /** Whether the user has accepted the notebook's own rules. */
  accepted: boolean;
  failure?: string;
  language: Project['language'];
  settings: {
    customInstructions: string;
    useAgentsFile: boolean;
    modeOverrides: ModeOverrides;
  };
}

/** Makes a notebook's project from its files and the user's settings. */
export function assemble(
  sources: ProjectSources,
  lastGood: LastGoodModes,
  trans: Translation
): Project {
  const { files, settings, language, failure } = sources;
  const project: Project = {
    ...bareProject([]),
    ...gatherModes(sources, settings.modeOverrides, lastGood, trans),
    notebook: sources.notebook.path,
    globalInstructions: settings.customInstructions,
    language,
    failure
  };
  const assembly = new Assembly(project, sources, trans);
  files.forEach(file => assembly.addFile(file));
  assembly.addNotebookRules();
  project.warnings = [
    ...(failure ? [failure] : []),
    ...project.faults.map(
      ({ source, line, reason }) => `${labelOf(source, line)}: ${reason}`
    )
  ];
  return project;
}

class Assembly {
  constructor(
    private readonly project: Project,
    private readonly sources: ProjectSources,
    private readonly trans: Translation
  ) {}

  addFile(file: Found): void {
    const { project, trans } = this;
    const { kind, mode, text } = file;
    if (kind === 'agents' && !this.sources.settings.useAgentsFile) {
      this.skip(file, trans.__('Switched off in the settings.'));
    } else if (file.skipped) {
      const reason = whySkipped(file.skipped, file.detail, trans);
      const remarks = isMissed(file) ? project.faults : project.skipped;
      const editable = file.skipped === 'empty';
      remarks.push({ source: sourceOf(file), reason, editable });
    } else if (mode && !project.modes.some(({ slug }) => slug === mode)) {
      this.skip(file, trans.__('There is no mode "%1".', mode));
    } else if (text) {
      this.addText(file, text);
    }
  }

  addNotebookRules(): void {
    const { project, trans } = this;
    const { notebook, accepted } = this.sources;
    const source: Source = { scope: 'project', path: notebook.path };
    if (notebook.unreadable) {
      const reason =
        notebook.unreadable === 'newer'
          ? trans.__('Its own rules need a newer version of Sidecell.')
          : trans.__(
              'Its "sidecell" metadata needs "version": 1 and "rules" as text.'
            );
      project.faults.push({ source, reason, editable: false });
    } else if (notebook.rules && accepted) {
      project.rules.push({ source, kind: 'notebook', text: notebook.rules });
    } else if (notebook.rules) {
      project.pendingRules = notebook.rules;
    }
  }

  private addText(file: Found, text: string): void {
    const source = sourceOf(file);
    switch (file.kind) {
      case 'rules':
        return this.addRule(file, text);
      case 'skills':
        return this.addSkill(file, text);
      case 'commands':
        return this.addCommand(file, text);
      case 'agents':
        this.project.rules.push({ source, kind: 'agents', text: text.trim() });
        return;
      case 'system-prompt':
        return this.replace(
          this.project.systemPrompts,
          { source, mode: file.mode ?? '', text },
          other => other.mode === file.mode
        );
      case 'ignore':
        this.project.hasIgnoreFile = true;
    }
  }

  private addRule(file: Found, text: string): void {
    const { project, trans } = this;
    const source = sourceOf(file);
    const rule = parseRule(text, trans);
    const whyNot = whyNotFor(this.sources.notebook, rule, file, trans);
    if (rule.fault) {
      const { line, reason } = rule.fault;
      const why = trans.__('Skipped for its front matter: %1', reason);
      project.faults.push({ source, line, reason: why, editable: true });
    } else if (whyNot) {
      this.skip(file, whyNot);
    } else {
      const mode = file.mode ?? undefined;
      const kind = mode ? 'mode' : 'general';
      project.rules.push({ source, kind, mode, text: rule.body });
    }
  }

  private addSkill(file: Found, text: string): void {
    const source = sourceOf(file);
    const mode = file.mode ?? undefined;
    const { skill, fault } = parseSkill(text, file.path, this.trans);
    if (fault) {
      this.project.faults.push({ source, ...fault, editable: true });
    }
    if (skill) {
      this.replace(
        this.project.skills,
        { ...skill, source, mode, folder: this.folderOf(file) },
        other => other.name === skill.name && other.mode === mode
      );
    }
  }

  private addCommand(file: Found, text: string): void {
    const { project, trans } = this;
    const source = sourceOf(file);
    const { command, fault } = parseCommand(
      text,
      file.path,
      project.modes,
      trans
    );
    if (fault) {
      project.faults.push({ source, ...fault, editable: true });
    }
    if (command) {
      this.replace(
        project.commands,
        { ...command, source },
        other => other.name === command.name
      );
    }
  }

  /**
   * A file's folder as the model should write it: relative to the notebook's folder if
   * possible.
   */
  private folderOf({ scope, path, folder }: Found): string {
    const { userFolder, notebook } = this.sources;
    const parts = path.split('/').slice(0, -1);
    if (scope === 'user') {
      return [userFolder, ...parts].join('/');
    }
    const shared = folder ? folder.split('/').length : 0;
    const up = notebook.path.split('/').length - 1 - shared;
    return '../'.repeat(up) + parts.slice(shared).join('/');
  }

  /** Adds an item, replacing any earlier one that it clashes with. */
  private replace<T extends { source: Source }>(
    items: T[],
    item: T,
    clashes: (other: T) => boolean
  ): void {
    const loser = items.find(clashes);
    if (loser) {
      items.splice(items.indexOf(loser), 1);
      const winner = labelOf(item.source);
      this.skip(loser.source, whySkipped('superseded', winner, this.trans));
    }
    items.push(item);
  }

  private skip(file: Source, reason: string): void {
    this.project.skipped.push({
      source: sourceOf(file),
      reason,
      editable: true
    });
  }
}
