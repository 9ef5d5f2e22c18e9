import { EntryOf, TaskEntry, TurnEnd } from '../task/entry';
import { dollars } from '../task/dollars';
import { Translation } from '../base/translation';
import { TurnContext } from './turn-context';

const REPEATS = 3;

/** A reply's calls, and whether one of them failed. */
interface Step {
  calls: string;
  failed: boolean;
}

/** The reply that ends the conversation so far, if it made no call. */
export function finalReply(
  entries: readonly TaskEntry[]
): EntryOf<'reply'> | undefined {
  const last = entries.findLast(
    entry =>
      ['user', 'reminder', 'reply'].includes(entry.type) ||
      (entry.type === 'code-ended' && entry.wakes)
  );
  return last?.type === 'reply' && last.calls.length === 0 ? last : undefined;
}

/** How the turn ends, or undefined if the model is to be asked again. */
export function endOfTurn(turn: TurnContext): TurnEnd | undefined {
  const { host, log } = turn;
  const { trans } = host;
  const answer = log.state.completion ?? finalReply(log.entries)?.text;
  if (answer !== undefined) {
    return { status: 'done', text: answer };
  }
  const steps = stepsOfTurn(log.entries);
  const text =
    steps.length >= host.settings().maxSteps
      ? trans._n(
          'Paused after %1 step.',
          'Paused after %1 steps.',
          steps.length
        )
      : stuck(steps, trans);
  return text
    ? { status: 'stopped', text, remedy: 'continue' }
    : overspent(turn);
}

/** The limit counts a task with all its subtasks. Going on from a pause allows as much again. */
function overspent(turn: TurnContext): TurnEnd | undefined {
  const { host, rootLog } = turn;
  const limit = host.settings().spendingLimit;
  const spent = turn.usage().cost ?? 0;
  const pauses = rootLog.entries.filter(entry => entry.type === 'turn-ended');
  const accepted = pauses.findLast(pause => pause.spent)?.spent ?? 0;
  if (limit === 0 || spent - accepted < limit) {
    return undefined;
  }
  const text = host.trans.__(
    'Paused at the spending limit: this task has cost about %1. Going on allows another %2.',
    dollars(spent),
    dollars(limit)
  );
  return { status: 'stopped', text, remedy: 'continue', spent };
}

function stuck(steps: readonly Step[], trans: Translation): string | undefined {
  const latest = steps.slice(-REPEATS);
  if (latest.length < REPEATS) {
    return undefined;
  }
  const same = (step: Step): boolean => step.calls === latest.at(-1)?.calls;
  // A model may also go round in a circle: an edit that works, and the run that fails again.
  const sameFailures = steps
    .slice(-2 * REPEATS)
    .filter(step => step.failed && same(step));
  if (latest.every(step => step.failed) || sameFailures.length >= REPEATS) {
    return trans.__('Paused, because %1 attempts have failed.', REPEATS);
  }
  return latest.every(same)
    ? trans.__(
        'Paused, because the model made the same call %1 times.',
        REPEATS
      )
    : undefined;
}

function stepsOfTurn(entries: readonly TaskEntry[]): Step[] {
  const start = entries.findLastIndex(
    ({ type }) => type === 'user' || type === 'turn-ended'
  );
  const steps: Step[] = [];
  for (const entry of entries.slice(start + 1)) {
    const step = steps.at(-1);
    if (entry.type === 'reply') {
      const calls = entry.calls.map(call => call.name + call.arguments).join();
      steps.push({ calls, failed: false });
    } else if (step && entry.type === 'tool-ended') {
      step.failed ||= entry.status === 'error';
    }
  }
  return steps;
}
