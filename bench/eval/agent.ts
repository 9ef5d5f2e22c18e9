import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { TaskEntry } from '../../src/task/entry';
import { parseLog } from '../../src/task/parse-log';
import { english } from '../../src/base/translation';
import { Chat } from '../../ui-tests/harness/chat';
import { tally } from './tally';
import { Desk, OUT_OF_TIME, Outcome, Trial, whileWaiting } from './trial';

const NO_HELP = 'Decide that yourself.';

/** Asks Sidecell, as a user does in the sidebar. */
export async function askAgent(trial: Trial): Promise<Outcome> {
  const { sidecell, notebook, message, signal } = trial;
  const turn = sidecell.ask(message, { path: notebook });
  await whileWaiting(turn, signal, () => attend(trial));
  if (signal.aborted) {
    await sidecell.command('sidecell:stop');
  }
  const { taskId, status, text } = await turn;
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

/** Stands in for a user who gives no help, and allows nothing that the settings do not. */
async function attend(trial: Trial): Promise<void> {
  const chat = () => Chat.open(trial.sidecell);
  for (const log of logsOf(trial).values()) {
    const last = log.at(-1);
    if (last?.type === 'asked') {
      const { panel } = await chat();
      await panel.getByRole('button', { name: /^(Reject|Reply)…$/ }).click();
      await panel
        .locator('.jp-sidecell-form')
        .getByRole('textbox')
        .fill(NO_HELP);
      await panel.getByRole('button', { name: /^(Reject|Reply)$/ }).click();
    } else if (last?.type === 'tool-started' && isQuestion(last.callId, log)) {
      await (await chat()).say(NO_HELP);
    }
  }
}

function isQuestion(callId: string, log: readonly TaskEntry[]): boolean {
  const { calls = [] } = log.findLast(entry => entry.type === 'reply') ?? {};
  return calls.some(
    ({ id, name }) => id === callId && name === 'ask_followup_question'
  );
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
