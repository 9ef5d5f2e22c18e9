import type { IInlineCompletionItem } from '@jupyterlab/completer';
import type { NotebookPanel } from '@jupyterlab/notebook';
import {
  complete,
  CompletionRequest
} from '../../composer/completion/complete';
import { Connection } from '../../model/connection';
import { messageOf } from '../../base/errors';
import { Workspace } from '../../workspace/workspace';
import { Services } from '../core/services';

interface Request extends Omit<CompletionRequest, 'workspace'> {
  /** A profile's name or id. Empty for the default one. */
  profile: string;
}

const workspaces = new WeakMap<NotebookPanel, Workspace>();

/** Returns a suggestion, nothing, or an error that JupyterLab shows at the caret. */
export async function suggest(
  services: Services,
  panel: NotebookPanel,
  { profile, ...request }: Request,
  signal: AbortSignal
): Promise<IInlineCompletionItem[]> {
  const { profiles, record } = services;
  const workspace =
    workspaces.get(panel) ?? services.workspace(panel.context.path);
  workspaces.set(panel, workspace);
  const context = {
    connect: () => connect(services, profile.trim()),
    redact: (text: string) => profiles.redact(text)
  };
  try {
    const insertText = await complete(
      { ...request, workspace },
      context,
      signal
    );
    return insertText ? [{ insertText }] : [];
  } catch (error) {
    if (signal.aborted) {
      return [];
    }
    const message = messageOf(error);
    record(`Inline completion failed: ${message}`);
    return [{ insertText: '', error: { message } }];
  }
}

/** An unknown name is an error, because the default profile might send the code somewhere else. */
async function connect(
  { profiles, trans }: Services,
  name: string
): Promise<Connection> {
  const found = profiles.all.find(it => [it.id, it.name].includes(name));
  if (name && !found) {
    const names = profiles.all.map(it => it.name).join(', ');
    throw new Error(
      trans.__(
        'There is no model profile "%1". The profiles are: %2.',
        name,
        names
      )
    );
  }
  return profiles.connect(found?.id, { retry: false });
}
