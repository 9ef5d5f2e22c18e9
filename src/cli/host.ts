import { Host } from '../agent/host';
import { Policy } from '../agent/policy';
import { Settings } from '../agent/settings';
import { english } from '../base/translation';
import { Connection } from '../model/connection';
import { Project } from '../modes/project';
import { ServerFiles } from '../server/files';
import { ServerLeases } from '../server/leases';
import { Mcp } from '../server/mcp';
import { ServerPolicy } from '../server/policy';
import { Profiles } from '../server/profiles';
import { Projects } from '../server/projects';
import { ServerShell } from '../server/shell';
import { ServerTaskStore } from '../server/task-store';
import { ServerWeb } from '../server/web';
import { HostKind } from '../notebook/leases';
import { TOOLS } from '../tools';
import { Workspace } from '../workspace/workspace';
import { fitImage } from './images';
import { FileNotebooks } from './notebook/file-notebooks';
import { Server } from './server/server';

/** Seconds that a model may be silent in the background, if its profile sets no limit. */
const UNATTENDED_TIMEOUT = 1800;

/** What the agent has around it under Node: the page's clients of the companion, and notebooks in files. */
export class NodeHost implements Host {
  readonly tools = TOOLS;
  readonly trans = english;
  readonly leases: ServerLeases;
  readonly notebooks: FileNotebooks;
  readonly profiles: Profiles;
  readonly store: ServerTaskStore;
  private readonly mcp: Mcp;
  private readonly projects: Projects;
  private readonly serverPolicy: ServerPolicy;

  private constructor(
    private readonly server: Server,
    readonly settings: () => Settings,
    kind: HostKind,
    languageCode: string
  ) {
    const { companion, contents } = server;
    const { trans } = this;
    const inBackground = kind === 'background';
    this.leases = new ServerLeases(companion, kind, trans);
    this.notebooks = new FileNotebooks(server, this.leases, inBackground);
    this.profiles = new Profiles(
      companion,
      trans,
      inBackground ? UNATTENDED_TIMEOUT : 0
    );
    this.store = new ServerTaskStore(companion, trans);
    this.mcp = new Mcp(companion, contents, trans);
    this.serverPolicy = new ServerPolicy(companion);
    this.projects = new Projects({
      addedModes: () => [],
      companion,
      contents,
      modelOf: path => this.notebooks.find(path)?.document.model,
      settings,
      trans,
      languageCode
    });
  }

  /** It has the user's settings in JupyterLab, but for `overrides`. */
  static async create(
    server: Server,
    overrides: Partial<Settings>,
    kind: HostKind = 'command',
    languageCode = 'en'
  ): Promise<NodeHost> {
    const settings = { ...(await server.settings()), ...overrides };
    const host = new NodeHost(server, () => settings, kind, languageCode);
    await Promise.all([host.profiles.refresh(), host.serverPolicy.refresh()]);
    return host;
  }

  policy(): Policy {
    return this.serverPolicy.value;
  }

  workspace(path: string): Workspace {
    const { notebooks, settings } = this;
    const { companion } = this.server;
    return {
      path,
      files: new ServerFiles(
        companion,
        () => path,
        () => []
      ),
      shell: new ServerShell(companion, () => path, settings),
      web: new ServerWeb(companion),
      async notebook(wanted = path) {
        const notebook = await notebooks.open(wanted);
        await notebooks.takeInEdits(wanted);
        await notebook.refreshPrivacy();
        return notebook;
      },
      createNotebook: async wanted =>
        void (await notebooks.create(wanted, path)),
      removeNotebook: wanted => notebooks.remove(wanted),
      fitImage
    };
  }

  open(path: string): Promise<unknown> {
    return this.notebooks.open(path);
  }

  /** There are no unsaved edits of the user's here, so it always saves. */
  async syncFile(path: string): Promise<void> {
    await this.notebooks.takeInEdits(path);
    await this.notebooks.saved();
  }

  connect(profileId?: string): Promise<Connection> {
    return this.profiles.connect(profileId);
  }

  loadProject(workspace: Workspace): Promise<Project> {
    return this.projects.load(workspace);
  }

  readonly loadServers: Host['loadServers'] = (workspace, task) =>
    this.mcp.toolbox.load(workspace, task);

  redact(text: string): Promise<string> {
    return this.profiles.redact(text);
  }

  /** There is no log console. The task's log and the audit log say what happened. */
  record(): void {}

  /** Shuts down the kernels that it has started, and gives up its leases. It saves nothing. */
  async close(): Promise<void> {
    this.projects.dispose();
    await this.notebooks.close();
    this.leases.dispose();
  }
}
