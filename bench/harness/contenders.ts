import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MOCK_MODEL } from '../../ui-tests/mock';
import { Call } from '../../ui-tests/mock/reply';

/** What JupyterLab is opened with. */
export interface Contender {
  /** The folders of its prebuilt extensions, by name. */
  extensions(): Record<string, string>;
  /** By plugin. Nothing waits for approval. */
  settings(modelUrl: string): Record<string, object>;
}

export interface Assistant extends Contender {
  /** The command that shows an empty chat. */
  newChat(name: string): [id: string, args: object];
  /** Selectors. */
  chat: string;
  messageBox: string;
}

/** The folder of the peer's extensions. Empty if it did not install. */
const PEER = process.env.BENCH_PEER ?? '';

export const nothing: Contender = {
  extensions: () => ({}),
  settings: () => ({})
};

export const sidecell: Assistant = {
  extensions: () => ({
    'jupyterlab-sidecell': resolve(
      __dirname,
      '../../jupyterlab_sidecell/labextension'
    )
  }),
  settings: () => ({
    'jupyterlab-sidecell/plugin': { autoApprove: ['read', 'edit', 'execute'] }
  }),
  newChat: () => ['sidecell:new-task', {}],
  chat: '#sidecell-panel',
  messageBox: '#sidecell-panel .jp-sidecell-composer textarea'
};

export const peer: Assistant = {
  extensions: () =>
    Object.fromEntries(
      readdirSync(PEER)
        // That one comes with JupyterLab.
        .filter(name => name !== 'jupyterlab_pygments')
        .map(name => [name, join(PEER, name)])
    ),
  settings: baseURL => ({
    '@jupyternaut/persona/settings-model': {
      providers: [
        { id: 'a', name: 'A', provider: 'generic', model: MOCK_MODEL, baseURL }
      ],
      defaultProvider: 'a',
      commandsRequiringApproval: []
    }
  }),
  newChat: name => ['@jupyterlite/ai:open-chat', { name, focus: true }],
  chat: '.jp-chat-sidepanel',
  messageBox: '.jp-chat-input-container textarea:not([aria-hidden])'
};

export function peerVersion(): string | undefined {
  const file = join(PEER, '@jupyterlite/ai/package.json');
  return PEER ? JSON.parse(readFileSync(file, 'utf8')).version : undefined;
}

/** The call with which the peer's prompt tells a model to begin. */
export const DISCOVER: Call = {
  name: 'discover_commands',
  args: { query: 'jupyterlab-ai-commands' }
};

/** A call of one of the peer's notebook commands. */
export function peerCommand(name: string, args: object = {}): Call {
  const commandId = `jupyterlab-ai-commands:${name}`;
  return { name: 'execute_command', args: { commandId, args } };
}
