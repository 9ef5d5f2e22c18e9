import { ToolSpec } from '../model/model';
import { Project } from '../modes/project';
import { TaskEntry } from '../task/entry';
import { TaskLog } from '../task/log';
import { Message } from '../task/message';
import { Briefer, Briefing } from './request-setup';
import { Watcher } from './observe/watcher';
import { requestFor } from './request';

export interface Preview {
  sections: Briefing['sections'];
  /** Empty where the prompt carries them. */
  tools: ToolSpec[];
  messages: Message[];
  /** The request exactly as it would be sent. */
  body: unknown;
  project: Project;
}

/** The next request, without the message that would start it. Nothing is logged. */
export async function previewOf(
  briefer: Briefer,
  watcher: Watcher,
  log: TaskLog,
  signal: AbortSignal
): Promise<Preview> {
  const briefing = await briefer.briefing(
    signal,
    await watcher.systemInfo(signal)
  );
  const { connection, project, sections } = briefing;
  const observation = await watcher.look(connection, signal);
  const news: TaskEntry[] = observation
    ? [{ type: 'observed', ...observation, index: log.length, time: 0 }]
    : [];
  const request = await requestFor(briefing, log, [...log.entries, ...news]);
  const { tools, messages } = request;
  return { sections, tools, messages, body: connection.body(request), project };
}
