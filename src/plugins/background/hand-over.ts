import { Conversation } from '../../agent/conversation';
import { Companion } from '../../server/companion';
import { Services } from '../core/services';
import { notebookInUse } from '../core/task-commands';

/** Hands a notebook's running turn to a runner on the server. Resolves once the page may be closed. */
export async function continueInBackground(
  services: Services,
  given: unknown
): Promise<{ taskId: string }> {
  const { agent, app, trans } = services;
  if (given !== undefined && typeof given !== 'string') {
    throw new Error(trans.__('"path" must be the path of a notebook.'));
  }
  const path = app.serviceManager.contents.normalize(
    given ?? pathOfShownTurn(services) ?? notebookInUse(services)
  );
  const conversation = await agent.conversationOf(path);
  if (conversation.driver?.host !== 'background') {
    await check(conversation, services);
    await startRunner(conversation, services);
    await handedOver(conversation, services);
  }
  return { taskId: conversation.root.id };
}

function pathOfShownTurn({ agent: { shown } }: Services): string | undefined {
  return shown?.busy ? shown.root.workspace.path : undefined;
}

async function check(
  conversation: Conversation,
  { trans }: Services
): Promise<void> {
  const { active, log, workspace } = conversation.root;
  // The runner reads the task from the store, which has it from its first message on.
  await conversation.until(() => log.begun || !conversation.running);
  if (!conversation.busy && !conversation.driver) {
    throw new Error(trans.__('Sidecell is not at work in %1.', workspace.path));
  }
  if (active.log.state.agent) {
    throw new Error(
      trans.__("An outside agent's turn cannot go on in the background.")
    );
  }
  if (active.activity.progress.awaitsInput) {
    throw new Error(
      trans.__('A cell is waiting for your input. Answer it first.')
    );
  }
}

async function startRunner(
  { root }: Conversation,
  services: Services
): Promise<void> {
  const { app, notebooks, preferences, translator } = services;
  const { path } = root.workspace;
  await Promise.all([root.log.saved(), notebooks.syncFile(path)]);
  const body = {
    notebook: path,
    task: root.id,
    settings: preferences.value,
    languageCode: translator.languageCode,
    passwords: await notebooks.passwordsTypedIn(path)
  };
  const companion = new Companion(app.serviceManager.serverSettings);
  await companion.request('background', { method: 'POST', body });
}

async function handedOver(
  conversation: Conversation,
  { leases, trans }: Services
): Promise<void> {
  const { workspace } = conversation.root;
  const waits = (): boolean =>
    leases.other(workspace.path, 'take-over') !== undefined;
  // This answer comes after any news of the runner's claims.
  await leases.driverNow(workspace.path);
  await leases.until(() => !waits());
  if (conversation.busy) {
    throw new Error(
      trans.__('The runner on the server has ended before it took the turn.')
    );
  }
}
