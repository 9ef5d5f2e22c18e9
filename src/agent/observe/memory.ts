import { untilAborted, within } from '../../base/abort';
import { fitting } from '../../base/budget';
import { firstLine } from '../../base/plain-text';
import { endpointMark } from '../../model/profile';
import { mayHoldRule, RULE_HINT } from '../../modes/remember';
import { UserMessage } from '../../task/attachment';
import { Fact } from '../../task/entry';
import { TaskSummary, taskSummary } from '../../task/summary';
import { isCompact, RequestSetup } from '../request-setup';
import { cellsOf, TurnContext } from '../turn-context';

const MOST_TASKS = 3;
const TITLE_LENGTH = 100;
/** A title is the user's own text, and a secret that is cut in two is no longer recognised. */
const CUT_WORD = /[!-~]+…$/;
const RESULT_TOKENS = 80;
/** A slow disk must not hold up the request. */
const PATIENCE_MS = 2000;

type Briefing = Extract<Fact, { type: 'briefed' }>;

/** For a task's first message: what the notebook's last tasks on the same endpoint asked and found. */
export async function earlierTasks(
  turn: TurnContext,
  { connection }: RequestSetup
): Promise<Briefing | undefined> {
  const { host, log, depth, signal } = turn;
  const endpoint = endpointMark(connection.profile);
  if (depth > 0 || log.entries.some(({ type }) => type === 'observed')) {
    return undefined;
  }
  // They may have seen a cell before it was hidden, and a new task is the way to leave that behind.
  if ((await cellsOf(turn)).some(cell => cell.private || cell.derived)) {
    return undefined;
  }
  const listing = within(
    host.store.list().catch(() => []),
    PATIENCE_MS
  );
  const tasks = ((await untilAborted(listing, signal)) ?? [])
    .flatMap(({ summary }) => taskSummary.safeParse(summary).data ?? [])
    .filter(
      it => it.notebook === log.state.notebook && it.endpoint === endpoint
    )
    .filter(it => it.id !== log.id && !it.parent)
    .sort((a, b) => a.updated - b.updated)
    .slice(-MOST_TASKS);
  // An answer must not be able to end the block and pass for the user's words.
  const lines = tasks
    .map(lineOf)
    .join('\n')
    .replace(/<\/(?=earlier)/gi, '<\\/');
  const text = `<earlier_tasks>\nOn this notebook, oldest first. They are over, and their figures may be out of date.\n${lines}\n</earlier_tasks>`;
  return lines ? { type: 'briefed', text, endpoint } : undefined;
}

function lineOf({ title, result }: TaskSummary): string {
  const shown = fitting(result ?? '', RESULT_TOKENS);
  const outcome = result
    ? shown + (shown === result ? '' : '…')
    : '(not finished)';
  return `- ${firstLine(title, TITLE_LENGTH).replace(CUT_WORD, '…')} → ${outcome}`;
}

/** How to propose a rule, for a message that may hold one. It is not worth a place in every prompt. */
export function ruleHint(
  { text, mode }: UserMessage,
  { depth, connection, protocolName }: RequestSetup
): Briefing | undefined {
  const isSmall = isCompact(connection) || protocolName === 'blocks';
  // A message with a mode is the saved prompt of an action or a command.
  return depth === 0 && !mode && mayHoldRule(text, isSmall)
    ? { type: 'briefed', text: RULE_HINT }
    : undefined;
}
