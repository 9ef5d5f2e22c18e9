import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { IEditorServices } from '@jupyterlab/codeeditor';
import { PathExt } from '@jupyterlab/coreutils';
import { Projects } from '../../server/projects';
import type { Notebooks } from '../../lab/notebooks';
import { addTab } from '../../lab/tabs';
import { Mode } from '../../modes/mode';
import type { ModeFields } from '../../modes/mode-schema';
import { isRoomodes, labelOf, Source } from '../../modes/source';
import { Translation } from '../../base/translation';
import { afterRename } from '../../workspace/rename';
import { reporting } from './dialogs';
import type { EditableSource } from './drafts';
import type { EditorTab } from './editor-tab';

interface Options {
  projects: Projects;
  notebooks: Notebooks;
  shell: JupyterFrontEnd.IShell;
  editorServices: IEditorServices;
  trans: Translation;
}

/** A folder's `.jupyter`, or the user's config folder. */
export type Home = Source;

export const USER_HOME: Home = { scope: 'user', path: '' };

/** The `.jupyter` folder beside a file. */
export function homeBeside(path: string): Home {
  return {
    scope: 'project',
    path: PathExt.join(PathExt.dirname(path), '.jupyter')
  };
}

export function fileIn({ scope, path }: Home, ...parts: string[]): Source {
  return { scope, path: PathExt.join(path, ...parts) };
}

/** Opens rules, modes and skills in the main area. Nothing is written until the user saves. */
export class ProjectEditor {
  private readonly tabs = new Set<EditorTab>();

  constructor(private readonly options: Options) {
    const refresh = (): void => this.tabs.forEach(tab => tab.refresh());
    options.projects.subscribe(refresh);
    options.notebooks.onRenamed(refresh);
  }

  openFile(source: Source, line = 1): Promise<void> {
    return this.edit(source, tab => tab.goTo(line));
  }

  async openNotebookRules(path: string): Promise<void> {
    const { notebookDraft } = await import('./drafts');
    const { projects, trans } = this.options;
    return this.show(
      path,
      notebookDraft(this.following(path), projects, trans),
      tab => tab.goTo(Infinity)
    );
  }

  /** If `mode` is given, the rule applies only in that mode. */
  async newRule(home: Home, name: string, mode?: string): Promise<void> {
    const { ruleTemplate } = await import('../../modes/templates');
    const file = fileIn(home, mode ? `rules-${mode}` : 'rules', `${name}.md`);
    await this.start(file, ruleTemplate(this.options.trans));
  }

  async newSkill(home: Home, name: string): Promise<void> {
    const { skillTemplate } = await import('../../modes/templates');
    const file = fileIn(home, 'skills', name, 'SKILL.md');
    await this.start(file, skillTemplate(name, this.options.trans));
  }

  async newCommand(home: Home, name: string): Promise<void> {
    const { commandTemplate } = await import('../../modes/templates');
    const file = fileIn(home, 'commands', `${name}.md`);
    await this.start(file, commandTemplate(this.options.trans));
  }

  async openServers(home: Home): Promise<void> {
    const { SERVERS_TEMPLATE } = await import('../../modes/templates');
    await this.start(fileIn(home, 'mcp.json'), SERVERS_TEMPLATE);
  }

  async newMode(home: Home, slug: string, name: string): Promise<void> {
    const { newMode } = await import('../../modes/templates');
    await this.addMode(home, newMode(slug, name));
  }

  /** A built-in or `.roomodes` mode cannot be edited in place, so it is copied to `modes.yaml`. */
  editMode(mode: Mode, notebookPath: string): Promise<void> {
    const { file, line } = mode.definedAt ?? {};
    return file && !isRoomodes(file)
      ? this.openFile(file, line)
      : this.addMode(homeBeside(file?.path ?? notebookPath), mode);
  }

  private async addMode(home: Home, mode: ModeFields): Promise<void> {
    const { withMode } = await import('../../modes/templates');
    await this.edit(fileIn(home, 'modes.yaml'), tab => {
      tab.text = withMode(tab.text, mode, this.options.trans);
      const slug = new RegExp(`slug"?: ["']?${mode.slug}(?![\\w-])`);
      const index = tab.text.split('\n').findIndex(line => slug.test(line));
      tab.goTo(Math.max(index, 0) + 1);
    });
  }

  private start(source: Source, template: string): Promise<void> {
    return this.edit(source, tab => {
      tab.text ||= template;
      tab.goTo(Infinity);
    });
  }

  private async edit(
    source: Source,
    then: (tab: EditorTab) => void
  ): Promise<void> {
    const { fileDraft } = await import('./drafts');
    const { projects, trans } = this.options;
    const path =
      source.scope === 'project'
        ? this.following(source.path)
        : () => source.path;
    const draft = fileDraft(
      () => ({ ...source, path: path() }),
      projects,
      trans
    );
    return this.show(labelOf(source), draft, then);
  }

  /** Gives the path that a file has now, after any renames of it or of its folders. */
  private following(path: string): () => string {
    const { renames } = this.options.notebooks;
    const since = renames.length;
    return () => renames.slice(since).reduce(afterRename, path);
  }

  private show(
    label: string,
    draft: EditableSource,
    then: (tab: EditorTab) => void
  ): Promise<void> {
    const { shell, editorServices, trans } = this.options;
    return reporting(trans.__('Could not open %1', label), async () => {
      const { EditorTab } = await import('./editor-tab');
      const stored = await draft.load();
      let tab = [...this.tabs].find(it => it.draft.caption === draft.caption);
      if (tab) {
        tab.adopt(stored);
      } else {
        tab = new EditorTab(draft, stored, editorServices, trans);
        tab.disposed.connect(closed => this.tabs.delete(closed));
        this.tabs.add(tab);
        addTab(shell, tab);
      }
      shell.activateById(tab.id);
      then(tab);
    });
  }
}
