import { ToolSpec } from '../model/model';
import { Project } from '../modes/project';
import { Message } from '../task/message';
import { RequestSetup } from './request-setup';
import { newsFor } from './observe/news';
import { requestFor } from './request';
import { TurnContext } from './turn-context';

export interface Preview {
  sections: RequestSetup['sections'];
  /** Empty where the prompt carries them. */
  tools: ToolSpec[];
  messages: Message[];
  /** The request exactly as it would be sent. */
  body: unknown;
  project: Project;
}

/** The next request, without the message that would start it. Nothing is logged. */
export async function previewOf(turn: TurnContext): Promise<Preview> {
  const { log, setupBuilder, signal, watcher } = turn;
  const setup = await setupBuilder.build(
    signal,
    await watcher.systemInfo(signal)
  );
  const { connection, project, sections } = setup;
  const news = await newsFor({ text: '' }, turn, setup);
  const updates = news.map((fact, at) => ({
    ...fact,
    index: log.length + at,
    time: 0
  }));
  const request = await requestFor(setup, log, [...log.entries, ...updates]);
  const { tools, messages } = request;
  return { sections, tools, messages, body: connection.body(request), project };
}
