import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { TaskEntry } from '../../src/task/entry';
import { parseLog } from '../../src/task/parse-log';
import { english } from '../../src/base/translation';
import { tally } from './tally';
import { Desk, OUT_OF_TIME, Outcome, sidecell, Trial } from './trial';

const NO_HELP = 'Decide that yourself.';
const APPROVED = ['--approve', 'edit,execute,delegate'];

const answer = z.object({
  taskId: z.string(),
  status: z.enum(['done', 'stopped', 'error', 'waiting']),
  text: z.string()
});

/** Asks with `sidecell run`, for a user who gives no help and allows nothing more. */
export async function askAgent(trial: Trial): Promise<Outcome> {
  const { notebook, message, signal } = trial;
  const run = async (...args: string[]): Promise<z.infer<typeof answer>> =>
    answer.parse(
      (await sidecell(
        trial,
        ['run', notebook, ...APPROVED, ...args],
        signal
      )) ?? { taskId: '', status: 'stopped', text: '' }
    );
  let end = await run('--', message);
  while (end.status === 'waiting' && !signal.aborted) {
    end = await run('--continue', NO_HELP);
  }
  const { taskId, text } = end;
  const status = end.status === 'waiting' ? 'stopped' : end.status;
  const logs = logsOf(trial);
  const { remedy } =
    logs.get(taskId)?.findLast(entry => entry.type === 'turn-ended') ?? {};
  if (status === 'error' && (!remedy || remedy === 'settings')) {
    throw new Error(text);
  }
  const late = status === 'stopped' && signal.aborted;
  const all = [...logs.values()];
  return {
    attempt: tally(all, { status, text: late ? OUT_OF_TIME : text, remedy }),
    transcript: all.flat()
  };
}

/** The stored logs of the trial's task and its subtasks, by task id. */
export function logsOf({ server, notebook }: Desk): Map<string, TaskEntry[]> {
  const tasks = join(server.dataDir, 'sidecell', 'tasks');
  const files = existsSync(tasks)
    ? readdirSync(tasks, { recursive: true, encoding: 'utf8' })
    : [];
  const logs = new Map<string, TaskEntry[]>();
  for (const file of files.filter(name => basename(name) === 'log.jsonl')) {
    // What follows the last line end is still being written.
    const lines = readFileSync(join(tasks, file), 'utf8')
      .split('\n')
      .slice(0, -1);
    const [first] = parseLog(lines.slice(0, 1), english);
    if (first?.type === 'started' && first.notebook === notebook) {
      logs.set(basename(dirname(file)), parseLog(lines, english));
    }
  }
  return logs;
}
