import { Connection } from '../model/connection';
import { Profile } from '../model/profile';
import { Project } from '../modes/project';
import { AddedSection } from '../prompt/context';
import { Leases } from '../notebook/leases';
import { TaskStore } from '../task/store';
import { Tool } from '../tools/tool';
import { Stash } from '../base/stash';
import { Translation } from '../base/translation';
import { Workspace } from '../workspace/workspace';
import { Policy } from './policy';
import { Settings } from './settings';

/** What decides how the tools of MCP servers are presented. */
export interface OfferOptions {
  /** Whether the model makes native tool calls. */
  native: boolean;
  contextWindow: number;
  /** The names of the tools that are switched off. */
  disabled: readonly string[];
}

export interface ServerOffer {
  tools: Tool[];
  /** The servers, as the prompt lists them. */
  servers: string;
}

/** Connects to the servers when it is first called. */
export type OfferOfServers = (options: OfferOptions) => Promise<ServerOffer>;

/** All that the agent needs from the application around it. */
export interface Host {
  readonly store: TaskStore;
  readonly leases: Leases;
  /** What outlasts a reload of this page. A host that is never reloaded has none. */
  readonly stash?: Stash;
  readonly tools: readonly Tool[];
  readonly sections?: readonly AddedSection[];
  readonly trans: Translation;
  readonly profiles: { all: readonly Profile[]; defaultId: string | undefined };
  settings(): Settings;
  /** It is known by the time that `loadProject` resolves. */
  policy(): Policy;
  /** The workspace of the notebook that is now at this path. */
  workspace(path: string): Workspace;
  /** Opens a notebook without taking focus, unless it is open. */
  open(path: string): Promise<unknown>;
  /** Takes into a notebook what others have saved to its file, and then saves it, unless told only to read. */
  syncFile?(path: string, only?: 'read'): Promise<void>;
  /** Connects to a profile's model, or without an id to the default one. */
  connect(profileId?: string): Promise<Connection>;
  loadProject(workspace: Workspace): Promise<Project>;
  /** Reads which MCP servers a notebook has, and starts none. For one `task`, their offer holds still. */
  loadServers?(workspace: Workspace, task: object): OfferOfServers;
  /** Masks the keys that the server knows. */
  redact(text: string): Promise<string>;
  /** Asks whether to stop a task whose code is running, so that another can take its notebook. */
  confirmStop?(title: string): Promise<boolean>;
  /** Writes a line to the log console. */
  record(line: string): void;
}
