import { Retry } from '../../agent/activity';
import { Agent } from '../../agent/agent';
import { firstLine } from '../../base/plain-text';
import { TaskEntry } from '../../task/entry';
import { TaskLog } from '../../task/log';
import { say } from './output';

const LINE_LENGTH = 200;

/** Writes a line for each step that is taken from now on, subtasks included. */
export function showProgress(agent: Agent): void {
  const since = Date.now();
  const shown = new Map<TaskLog, number>();
  let lastRetry: Retry | undefined;
  const show = (): void => {
    const tasks = agent.conversations.flatMap(({ root }) => root.tree);
    for (const {
      log,
      path,
      activity: { phase }
    } of tasks) {
      const lines = log.everything
        .slice(shown.get(log))
        .filter(({ time }) => time >= since)
        .flatMap(entry => lineFor(entry) || []);
      shown.set(log, log.length);
      lines.forEach(line => say('  '.repeat(path.length - 1) + line));
      if ('retry' in phase && phase.retry && phase.retry !== lastRetry) {
        lastRetry = phase.retry;
        const seconds = Math.ceil((lastRetry.at - Date.now()) / 1000);
        say(`${lastRetry.cause} Trying again in ${seconds} s.`);
      }
    }
  };
  agent.subscribe(show);
}

/** The answer is left out, since it goes to standard output. */
function lineFor(entry: TaskEntry): string | undefined {
  switch (entry.type) {
    case 'reply':
      return entry.calls.length > 0 ? entry.text.trim() : undefined;
    case 'tool-started':
      return `> ${entry.title}`;
    case 'tool-ended':
      return entry.status === 'ok'
        ? undefined
        : `  ${firstLine(entry.text, LINE_LENGTH)}`;
    case 'notice':
    case 'damaged':
      return entry.text;
    case 'condensed':
      return 'The conversation was condensed.';
    default:
      return undefined;
  }
}
