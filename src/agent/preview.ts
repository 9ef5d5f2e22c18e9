import { ToolSpec } from '../model/model';
import { Project } from '../modes/project';
import { TaskEntry } from '../task/entry';
import { TaskLog } from '../task/log';
import { Message } from '../task/message';
import { RequestSetupBuilder, RequestSetup } from './request-setup';
import { Watcher } from './observe/watcher';
import { requestFor } from './request';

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
export async function previewOf(
  setupBuilder: RequestSetupBuilder,
  watcher: Watcher,
  log: TaskLog,
  signal: AbortSignal
): Promise<Preview> {
  const setup = await setupBuilder.build(
    signal,
    await watcher.systemInfo(signal)
  );
  const { connection, project, sections } = setup;
  const observation = await watcher.look(connection, signal);
  const updates: TaskEntry[] = observation
    ? [{ type: 'observed', ...observation, index: log.length, time: 0 }]
    : [];
  const request = await requestFor(setup, log, [...log.entries, ...updates]);
  const { tools, messages } = request;
  return { sections, tools, messages, body: connection.body(request), project };
}
