import type { ISharedNotebook } from '@jupyter/ydoc';
import type { Contents } from '@jupyterlab/services';
import { Poll } from '@lumino/polling';
import { Settings } from '../agent/settings';
import type { ProjectSources } from '../modes/assemble';
import { builtInModes } from '../modes/built-in';
import type { LastGoodModes } from '../modes/custom-modes';
import { languageOf } from '../modes/language';
import {
  factsOf,
  METADATA_KEY,
  NotebookFacts,
  storedRules
} from '../modes/notebook-facts';
import { Mode } from '../modes/mode';
import { bareProject, Project } from '../modes/project';
import { messageOf } from '../base/errors';
import { Observable } from '../base/observable';
import { Translation } from '../base/translation';
import { Companion } from './companion';
import { ProjectFiles } from './project-files';

const POLL_MS = 5000;

interface Options {
  companion: Companion;
  contents: Pick<Contents.IManager, 'localPath'>;
  /** Of a notebook that is open, and has loaded. */
  modelOf: (
    path: string
  ) => { sharedModel: ISharedNotebook; readOnly: boolean } | undefined;
  settings: () => Settings;
  /** Other extensions' modes. */
  addedModes: () => Mode[];
  trans: Translation;
  /** JupyterLab's, such as "pt-BR". */
  languageCode: string;
}

interface Loaded {
  project: Project;
  sources: ProjectSources;
  /** Of the files. */
  version?: string;
  /** Changes whenever the project would. */
  signature: string;
}

/** Each notebook's rules, modes and skills. */
export class Projects extends Observable {
  readonly files: ProjectFiles;
  private readonly bare: Project;
  private readonly loaded = new Map<string, Loaded>();
  private readonly loading = new Map<string, Promise<Project>>();
  private readonly lastGood: LastGoodModes = new Map();
  private readonly watches = new Set<{ path: string }>();
  private readonly poll = new Poll({
    name: 'sidecell:projects',
    factory: () => this.reload(),
    frequency: { interval: POLL_MS, backoff: false }
  });

  constructor(private readonly options: Options) {
    super();
    this.files = new ProjectFiles(options.companion);
    this.bare = bareProject(builtInModes(options.trans));
  }

  /** The project as it was last loaded, and until then the built-in modes. */
  get(path: string): Project {
    return this.loaded.get(path)?.project ?? this.bare;
  }

  isLoaded(path: string): boolean {
    return this.loaded.has(path);
  }

  /** Reads the files as they are now. A failure becomes a warning, and keeps what was last read. */
  load({ path }: { path: string }): Promise<Project> {
    // One at a time, so that an old answer never replaces a newer one.
    const read = (): Promise<Project> => this.read(path);
    const next = this.loading.get(path)?.then(read, read) ?? read();
    this.loading.set(path, next);
    return next;
  }

  /** Keeps a notebook's project fresh until the result is called. */
  watch(path: string): () => void {
    const watch = { path };
    this.watches.add(watch);
    void this.load(watch);
    return () => this.watches.delete(watch);
  }

  /** Loads the watched projects again. */
  async reload(): Promise<void> {
    const paths = new Set([...this.watches].map(({ path }) => path));
    await Promise.all([...paths].map(path => this.load({ path })));
  }

  /** Accepts, or stops accepting, this very text as a notebook's own rules. */
  async setAccepted(rules: string, accepted: boolean): Promise<void> {
    await this.files.setAccepted(rules, accepted);
    await this.reload();
  }

  /** Read from the open document. A closed notebook is taken to be as it last was. */
  notebookFacts(path: string): NotebookFacts {
    const { contents, modelOf } = this.options;
    const metadata = modelOf(path)?.sharedModel.metadata;
    const last = this.loaded.get(path)?.sources.notebook;
    return !metadata && last
      ? last
      : factsOf(contents.localPath(path), metadata ?? {});
  }

  /** Stores rules in a notebook. The user wrote them, and so has accepted them. */
  async setNotebookRules(path: string, rules: string): Promise<void> {
    const { trans } = this.options;
    const model = this.options.modelOf(path);
    if (!model || model.readOnly) {
      throw new Error(trans.__('%1 is closed or read-only.', path));
    }
    if (this.notebookFacts(path).unreadable === 'newer') {
      throw new Error(trans.__('%1 needs a newer version of Sidecell.', path));
    }
    if (rules) {
      await this.files.setAccepted(rules, true);
      model.sharedModel.setMetadata(METADATA_KEY, storedRules(rules));
    } else {
      model.sharedModel.deleteMetadata(METADATA_KEY);
    }
  }

  dispose(): void {
    this.poll.dispose();
  }

  private async read(path: string): Promise<Project> {
    const { trans, languageCode } = this.options;
    const last = this.loaded.get(path);
    const notebook = this.notebookFacts(path);
    const [{ assemble }, { version, files, ...state }] = await Promise.all([
      import('../modes/assemble'),
      this.list(notebook, last)
    ]);
    const settings = this.options.settings();
    const language = languageOf(settings.language, languageCode);
    const addedModes = this.options.addedModes();
    const others = { ...state, addedModes, notebook, settings, language };
    const signature = JSON.stringify([version, others]);
    if (last?.signature === signature) {
      return last.project;
    }
    const sources = { ...others, files };
    const project = assemble(sources, this.lastGood, trans);
    this.loaded.set(path, { project, sources, version, signature });
    this.notify();
    return project;
  }

  private async list(
    notebook: NotebookFacts,
    last: Loaded | undefined
  ): Promise<
    Pick<ProjectSources, 'files' | 'userFolder' | 'accepted' | 'failure'> &
      Pick<Loaded, 'version'>
  > {
    const { trans } = this.options;
    const before = last?.sources;
    try {
      const listing = await this.files.list(notebook, last?.version);
      return { ...listing, files: listing.files ?? before?.files ?? [] };
    } catch (error) {
      const cause = messageOf(error);
      return {
        version: last?.version,
        files: before?.files ?? [],
        userFolder: before?.userFolder ?? '',
        accepted:
          !!before?.accepted && before.notebook.rules === notebook.rules,
        failure: last?.version
          ? trans.__(
              'Rules, modes and skills could not be read again (%1). Those read earlier stay in use.',
              cause
            )
          : trans.__(
              'Rules, modes and skills could not be read (%1), so none of them is in use.',
              cause
            )
      };
    }
  }
}
