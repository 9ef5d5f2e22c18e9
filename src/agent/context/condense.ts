import { ModelError } from '../../model/model';
import { Fact, TaskEntry } from '../../task/entry';
import { historyOf } from '../../task/history';
import { countTokens } from '../../base/budget';
import { RequestSetup } from '../request-setup';
import { overviewBudget } from '../observe/overview';
import { TurnContext } from '../turn-context';
import { recapOf } from './recap';
import { summarizeHistory } from './summarize';
import {
  estimateTokens,
  fixedTokens,
  messageTokens,
  tokensInUse
} from './usage';

type Condensed = Extract<Fact, { type: 'condensed' }>;

/** Shares of the room that is left after the prompt. Freeing half at once keeps condensing rare. */
const SHARE = { target: 0.5, tail: 0.2, lastStep: 0.45, summary: 0.15 };

/** Makes room if the next request would be past the threshold. */
export async function fitContext(
  turn: TurnContext,
  setup: RequestSetup
): Promise<void> {
  const { host, log } = turn;
  const used = tokensInUse(log.entries, setup);
  const threshold = thresholdOf(turn, setup);
  if (!host.settings().autoCondense || used <= threshold) {
    return;
  }
  const pruned = pruning(turn, setup, used);
  const room = roomOf(turn, setup, used);
  if (pruned.tokensAfter <= threshold - room * (1 - SHARE.target)) {
    log.add(pruned);
  } else {
    await condense(turn, setup);
  }
}

/** Replaces older turns with the model's summary, or shortens them if no summary can be had. */
export async function condense(
  turn: TurnContext,
  setup: RequestSetup
): Promise<void> {
  const { activity, host, log, signal, watcher } = turn;
  const tokensBefore = tokensInUse(log.entries, setup);
  const room = roomOf(turn, setup, tokensBefore);
  const upTo = tailStart(turn, setup, room);
  const older = log.entries.filter(entry => entry.index < upTo);
  const lastCut =
    older.findLast(entry => entry.type === 'condensed')?.upTo ?? 0;
  if (!older.some(entry => entry.type === 'reply' && entry.index >= lastCut)) {
    return;
  }
  activity.enter({ name: 'condensing' });
  const budget = Math.min(2000, Math.floor(room * SHARE.summary));
  const { summary, usage } = await summarizeHistory(turn, setup, upTo, budget);
  const recap = recapOf(log, upTo, summary, budget);
  const method = summary ? 'summarized' : 'truncated';
  const overview = overviewBudget(setup.connection.contextWindow) / 2;
  const cut = sized(
    { method, upTo, summary, recap, usage, tokensBefore },
    turn,
    setup,
    overview
  );
  const pruned = pruning(turn, setup, tokensBefore);
  // Without a summary, dropping outputs loses less than truncating, if it frees enough room.
  const suffices = pruned.tokensAfter <= tokensBefore - room / 4;
  const chosen = summary || !suffices ? cut : pruned;
  log.add(chosen);
  host.record(
    `Context ${chosen.method}: ${tokensBefore} to ${chosen.tokensAfter} tokens.`
  );
  await watcher.observe(setup.connection, signal);
}

function thresholdOf(
  { host }: TurnContext,
  { connection }: RequestSetup
): number {
  const { contextWindow, priceStep = Infinity } = connection;
  return (
    (Math.min(contextWindow, priceStep) * host.settings().condenseThreshold) /
    100
  );
}

/** The tokens that the conversation may fill. Throws if the prompt leaves no room for it. */
function roomOf(turn: TurnContext, setup: RequestSetup, used: number): number {
  const fixed = fixedTokens(setup);
  const { contextWindow } = setup.connection;
  const threshold = thresholdOf(turn, setup);
  if (fixed + overviewBudget(contextWindow) > threshold) {
    const [largest] = setup.sections
      .map(({ name, text }) => ({ name, tokens: countTokens(text) }))
      .sort((a, b) => b.tokens - a.tokens);
    throw new ModelError(
      'settings',
      turn.host.trans.__(
        'The prompt alone takes %1 tokens, too many for a window of %2 that is condensed at %3. Its largest part is "%4", with %5. Shorten the rules, or choose a model with a larger window.',
        fixed,
        contextWindow,
        Math.round(threshold),
        largest?.name,
        largest?.tokens
      )
    );
  }
  // If the user or the provider forces condensing early, measure against the tokens in use.
  return Math.max(
    Math.min(threshold, used) - fixed,
    overviewBudget(contextWindow)
  );
}

function pruning(
  turn: TurnContext,
  setup: RequestSetup,
  tokensBefore: number
): Condensed {
  const upTo = tailStart(turn, setup, roomOf(turn, setup, tokensBefore));
  return sized({ method: 'pruned', upTo, tokensBefore }, turn, setup);
}

function sized(
  parts: Omit<Condensed, 'type' | 'tokensAfter'>,
  { log }: TurnContext,
  setup: RequestSetup,
  reservedTokens = 0
): Condensed {
  const fact: Condensed = { type: 'condensed', ...parts, tokensAfter: 0 };
  const trial: TaskEntry = { ...fact, index: log.length, time: 0 };
  const tokens =
    estimateTokens([...log.entries, trial], setup) + reservedTokens;
  return { ...fact, tokensAfter: Math.round(tokens) };
}

/**
 * Where the recent steps that are kept whole begin. This is always at a message, so that
 * no call is separated from its result.
 */
function tailStart(
  { log }: TurnContext,
  setup: RequestSetup,
  room: number
): number {
  const entries = log.entries.filter(entry => entry.type !== 'observed');
  const earliest =
    entries.findLast(entry => entry.type === 'condensed')?.upTo ?? 0;
  let start = log.length;
  let end = entries.length;
  let tokens = 0;
  for (let position = end - 1; position >= 0; position--) {
    const entry = entries[position];
    if (entry?.type !== 'user' && entry?.type !== 'reply') {
      continue;
    }
    const step = entries
      .slice(position, end)
      .filter(({ type }) => type !== 'condensed');
    tokens += messageTokens(historyOf(step), setup);
    // The last step gets more room, because the model has not read its results yet.
    const share = start === log.length ? SHARE.lastStep : SHARE.tail;
    if (entry.index < earliest || tokens > room * share) {
      break;
    }
    [start, end] = [entry.index, position];
  }
  return start;
}
