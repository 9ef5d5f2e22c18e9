import { ILabStatus, JupyterFrontEnd } from '@jupyterlab/application';
import { IEditorServices } from '@jupyterlab/codeeditor';
import { IEditorLanguageRegistry } from '@jupyterlab/codemirror';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { ITranslator, TranslationBundle } from '@jupyterlab/translation';
import { Agent } from '../../agent/agent';
import { Following } from '../../agent/driving/following';
import { Drafts } from '../../composer/drafts/drafts';
import { Stash } from '../../base/stash';
import { MentionSource } from '../../composer/mentions/mention';
import { TurnHost } from '../../agent/turn-context';
import { OutsideAgents } from '../../acp/outside-agents';
import { ServerAgents } from '../../server/agents';
import { Settings } from '../../agent/settings';
import { Companion } from '../../server/companion';
import { CopiedCells } from '../../lab/copied-cells';
import { ServerFiles } from '../../server/files';
import { fitImage } from '../../lab/images';
import { leaveWarning } from '../../lab/live/leave-warning';
import { Mcp } from '../../server/mcp';
import { Notebooks } from '../../lab/notebooks';
import { openFiles } from '../../lab/open-file';
import { panelAt } from '../../lab/verify/verifiers';
import { ServerShell } from '../../server/shell';
import { ServerWeb } from '../../server/web';
import { Preferences } from '../../lab/preferences';
import { Profiles } from '../../server/profiles';
import { Projects } from '../../server/projects';
import { ServerPolicy } from '../../server/policy';
import { ServerTaskStore } from '../../server/task-store';
import { ServerLeases } from '../../server/leases';
import { askToStop } from '../../ui/project/dialogs';
import { Rename } from '../../workspace/rename';
import { Workspace } from '../../workspace/workspace';
import { Additions } from './additions';
import type { Registry } from './registry';

/** The parts that exist from start-up. */
export interface Application {
  app: JupyterFrontEnd;
  copiedCells: CopiedCells;
  documents: IDocumentManager;
  editorServices: IEditorServices;
  languages: IEditorLanguageRegistry;
  leases: ServerLeases;
  notebooks: Notebooks;
  registry: Registry;
  rendermime: IRenderMimeRegistry;
  settings: Promise<ISettingRegistry.ISettings>;
  status: ILabStatus | null;
  trans: TranslationBundle;
  translator: ITranslator;
  /** Writes a line to the log console. */
  record: (line: string) => void;
}

/** The application, together with the parts that load on first use. */
export interface Services extends Application {
  agent: Agent;
  drafts: Drafts;
  mcp: Mcp;
  policy: ServerPolicy;
  preferences: Preferences;
  profiles: Profiles;
  projects: Projects;
  workspace: (path: string) => Workspace;
}

export async function createServices(
  application: Application
): Promise<Services> {
  const { app, notebooks, record, trans } = application;
  const companion = new Companion(app.serviceManager.serverSettings);
  const preferences = new Preferences(await application.settings);
  const settings = (): Settings => preferences.value;
  const policy = new ServerPolicy(companion);
  const profiles = new Profiles(companion, trans);
  const mcp = new Mcp(companion, app.serviceManager.contents, trans);
  const additions = new Additions(application.registry, trans);
  const projects = projectsOf(application, companion, additions, settings);
  const workspace = (path: string): Workspace =>
    workspaceOf(path, application, companion, settings);
  const stash = new Stash(() => sessionStorage, companion.settings.baseUrl);
  const sources = (): readonly MentionSource[] => additions.mentionSources;
  const drafts = new Drafts({ workspace, trans, sources, stash });
  const outsideAgents = new OutsideAgents(
    new ServerAgents(companion, trans),
    path => agent.conversationOf(path)
  );
  const host: TurnHost = {
    store: new ServerTaskStore(companion, trans),
    leases: application.leases,
    stash,
    confirmStop: async title => (await askToStop(title, trans)) === 'stop',
    get tools() {
      return additions.tools;
    },
    get sections() {
      return additions.sections;
    },
    trans,
    settings,
    policy: () => policy.value,
    record,
    workspace,
    open: path => notebooks.open(path),
    syncFile: (path, only) => notebooks.syncFile(path, only),
    profiles,
    connect: id => profiles.connect(id),
    promptAgent: (id, turn) => outsideAgents.prompt(id, turn),
    loadProject: async workspace =>
      (await Promise.all([projects.load(workspace), policy.refresh()]))[0],
    loadServers: (workspace, task) => mcp.toolbox.load(workspace, task),
    redact: text => profiles.redact(text)
  };
  const agent: Agent = new Agent(host);
  preferences.subscribe(() => void projects.reload());
  application.registry.subscribe(() => void projects.reload());
  await Promise.allSettled([profiles.refresh(), policy.refresh()]);
  if (profiles.state !== 'no-companion') {
    await followRenames(agent, application);
    followNotebooks(agent, application);
    new Following(agent, host);
  }
  return {
    ...application,
    agent,
    drafts,
    workspace,
    mcp,
    policy,
    preferences,
    profiles,
    projects
  };
}

function projectsOf(
  { documents, trans, translator: { languageCode } }: Application,
  companion: Companion,
  additions: Additions,
  settings: () => Settings
): Projects {
  return new Projects({
    addedModes: () => additions.modes,
    companion,
    contents: documents.services.contents,
    modelOf: path => {
      const context = panelAt(documents, path)?.context;
      return context?.isReady ? context.model : undefined;
    },
    settings,
    trans,
    languageCode
  });
}

function workspaceOf(
  path: string,
  { app, documents, notebooks }: Application,
  companion: Companion,
  settings: () => Settings
): Workspace {
  const binding = notebooks.bind(path);
  const pathNow = (): string => binding.path;
  return Object.assign(binding, {
    files: new ServerFiles(
      companion,
      () => documents.services.contents.localPath(binding.path),
      () => openFiles(app.shell, documents)
    ),
    shell: new ServerShell(companion, pathNow, settings),
    web: new ServerWeb(companion),
    fitImage
  });
}

/** Applies earlier renames first, or a renamed notebook would seem to have no task. */
async function followRenames(
  agent: Agent,
  { notebooks, record }: Application
): Promise<void> {
  const follow = (rename: Rename): Promise<void> =>
    agent.followRename(rename).catch((error: unknown) => record(String(error)));
  for (const rename of notebooks.renames) {
    await follow(rename);
  }
  notebooks.onRenamed(rename => void follow(rename));
}

/** The panel follows the current notebook until a first message binds its task. */
function followNotebooks(
  agent: Agent,
  { notebooks, record, status }: Application
): void {
  const follow = (): void => {
    const { current } = notebooks;
    if (current) {
      agent.follow(current).catch((error: unknown) => record(String(error)));
    }
  };
  notebooks.subscribe(follow);
  follow();
  if (status) {
    const warn = leaveWarning(status);
    agent.subscribe(() => warn(agent.conversations.some(({ busy }) => busy)));
  }
}
