import { z } from 'zod';
import { Conversation } from '../../agent/conversation';
import { Services } from './services';

const askArguments = z.object({
  prompt: z.string().refine(text => text.trim() !== '', 'must not be empty'),
  mode: z.string().optional(),
  path: z.string().optional()
});

export interface Answer {
  taskId: string;
  status: 'done' | 'stopped' | 'error';
  text: string;
}

/** Continues a notebook's current task, and resolves when the turn ends. */
export async function ask(services: Services, args: unknown): Promise<Answer> {
  const { agent, notebooks, profiles, projects, trans } = services;
  const parsed = askArguments.safeParse(args);
  if (!parsed.success) {
    throw new Error(z.prettifyError(parsed.error));
  }
  const { prompt, mode, path: given = notebookInUse(services) } = parsed.data;
  const path = services.app.serviceManager.contents.normalize(given);
  if (profiles.state === 'no-companion') {
    const text = trans.__("Sidecell's server extension is not loaded.");
    return { taskId: '', status: 'error', text };
  }
  await notebooks.open(path);
  const conversation = await agent.showNotebook(path);
  if (mode !== undefined) {
    const slugs = (await projects.load({ path })).modes.map(({ slug }) => slug);
    if (!slugs.includes(mode)) {
      throw new Error(
        trans.__(
          'There is no mode "%1". The modes are: %2.',
          mode,
          slugs.join(', ')
        )
      );
    }
    conversation.root.active.setMode(mode);
  }
  const { status, text } = await conversation.send(prompt);
  return { taskId: conversation.root.id, status, text };
}

export async function newTask(services: Services): Promise<void> {
  const path = notebookInUse(services);
  if (await services.agent.mayReplace(path)) {
    services.agent.newTask(path);
  }
}

/** Approves what the visible task is asking about, with the later calls of that reply. */
export function approveAll({ agent }: Services): void {
  const question = agent.shown?.root.active.activity.question;
  if (question?.kind === 'approval' && !question.amendment.outdated) {
    question.answer({ choice: 'approve-all' });
  }
}

/** Stops the visible task or, if that is idle, every other running task. */
export async function stop({ agent }: Services): Promise<void> {
  const running: Conversation[] =
    agent.shown?.busy || agent.shown?.driver
      ? [agent.shown]
      : agent.conversations;
  await Promise.all(running.map(conversation => conversation.stopAnywhere()));
}

export function notebookInUse({ agent, notebooks, trans }: Services): string {
  const path = notebooks.current ?? agent.shown?.root.workspace.path;
  if (path === undefined) {
    throw new Error(trans.__('Open a notebook first.'));
  }
  return path;
}
