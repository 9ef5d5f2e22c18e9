import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { IEditorLanguageRegistry } from '@jupyterlab/codemirror';
import type { IDocumentManager } from '@jupyterlab/docmanager';
import type { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { Context, createContext, useContext } from 'react';
import { Agent } from '../agent/agent';
import { Conversation } from '../agent/conversation';
import { Drafts } from '../composer/drafts/drafts';
import { Settings } from '../agent/settings';
import { Task } from '../agent/task';
import { CopiedCells } from '../lab/copied-cells';
import { Mcp } from '../server/mcp';
import { Notebooks } from '../lab/notebooks';
import { Profiles } from '../server/profiles';
import { Projects } from '../server/projects';
import { ServerPolicy } from '../server/policy';
import { Observable } from '../base/observable';
import { Navigation } from './navigation';
import { ProjectEditor } from './project/editor';

/** What the panel's components work with. */
export interface PanelServices {
  app: JupyterFrontEnd;
  agent: Agent;
  copiedCells: CopiedCells;
  drafts: Drafts;
  documents: IDocumentManager;
  mcp: Mcp;
  notebooks: Notebooks;
  policy: ServerPolicy;
  profiles: Profiles;
  projects: Projects;
  preferences: Observable & {
    value: Settings;
    set<Key extends keyof Settings>(
      key: Key,
      value: Settings[Key]
    ): Promise<void>;
  };
  rendermime: IRenderMimeRegistry;
  languages: IEditorLanguageRegistry;
  editor: ProjectEditor;
  navigation: Navigation;
}

/** The task whose chat is on show. It is the conversation's root or one of its subtasks. */
export interface Chat {
  conversation: Conversation;
  task: Task;
}

export const ServicesContext = createContext<PanelServices | null>(null);
export const ChatContext = createContext<Chat | null>(null);

export function useServices(): PanelServices {
  return useProvided(ServicesContext);
}

export function useChat(): Chat {
  return useProvided(ChatContext);
}

function useProvided<Value>(context: Context<Value | null>): Value {
  const value = useContext(context);
  if (!value) {
    throw new Error("This component works only inside Sidecell's panel.");
  }
  return value;
}
