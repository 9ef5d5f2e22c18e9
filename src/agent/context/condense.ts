import { ModelError } from '../../model/model';
import { Fact, TaskEntry } from '../../task/entry';
import { historyOf } from '../../task/history';
import { countTokens } from '../../base/budget';
import { Briefing } from '../request-setup';
import { pictureBudget } from '../observe/overview';
import { Session } from '../turn-context';
import { recapOf } from './recap';
import { summarizeHistory } from './summarize';
import {
  estimateTokens,
  fixedTokens,
  messageTokens,
  tokensInUse
} from './usage';

type Condensed = Extract<Fact, { type: 'condensed' }>;

/** Shares of the room that the prompt leaves. Freeing half of it at once keeps condensing rare. */
const SHARE = { target: 0.5, tail: 0.2, lastStep: 0.45, summary: 0.15 };

/** Makes room if the next request would be past the threshold. */
export async function fitContext(
  session: Session,
  briefing: Briefing
): Promise<void> {
  const { host, log } = session;
  const used = tokensInUse(log.entries, briefing);
  const threshold = thresholdOf(session, briefing);
  if (!host.settings().autoCondense || used <= threshold) {
    return;
  }
  const pruned = pruning(session, briefing, used);
  const room = roomOf(session, briefing, used);
  if (pruned.tokensAfter <= threshold - room * (1 - SHARE.target)) {
    log.add(pruned);
  } else {
    await condense(session, briefing);
  }
}

/** Replaces older turns by the model's summary of them, or makes do without one. */
export async function condense(
  session: Session,
  briefing: Briefing
): Promise<void> {
  const { activity, host, log, signal, watcher } = session;
  const tokensBefore = tokensInUse(log.entries, briefing);
  const room = roomOf(session, briefing, tokensBefore);
  const upTo = tailStart(session, briefing, room);
  const older = log.entries.filter(entry => entry.index < upTo);
  const lastCut =
    older.findLast(entry => entry.type === 'condensed')?.upTo ?? 0;
  if (!older.some(entry => entry.type === 'reply' && entry.index >= lastCut)) {
    return;
  }
  activity.enter({ name: 'condensing' });
  const budget = Math.min(2000, Math.floor(room * SHARE.summary));
  const { summary, usage } = await summarizeHistory(
    session,
    briefing,
    upTo,
    budget
  );
  const recap = recapOf(log, upTo, summary, budget);
  const method = summary ? 'summarized' : 'truncated';
  const picture = pictureBudget(briefing.connection.contextWindow) / 2;
  const cut = sized(
    { method, upTo, summary, recap, usage, tokensBefore },
    session,
    briefing,
    picture
  );
  const pruned = pruning(session, briefing, tokensBefore);
  // Without a summary, dropping outputs loses less, if it frees a fair part of the room.
  const suffices = pruned.tokensAfter <= tokensBefore - room / 4;
  const chosen = summary || !suffices ? cut : pruned;
  log.add(chosen);
  host.record(
    `Context ${chosen.method}: ${tokensBefore} to ${chosen.tokensAfter} tokens.`
  );
  await watcher.observe(briefing.connection, signal);
}

function thresholdOf({ host }: Session, { connection }: Briefing): number {
  return (connection.contextWindow * host.settings().condenseThreshold) / 100;
}

/** The tokens that the conversation may fill. Throws if the prompt leaves it none. */
function roomOf(session: Session, briefing: Briefing, used: number): number {
  const fixed = fixedTokens(briefing);
  const { contextWindow } = briefing.connection;
  const threshold = thresholdOf(session, briefing);
  if (fixed + pictureBudget(contextWindow) > threshold) {
    const [largest] = briefing.sections
      .map(({ name, text }) => ({ name, tokens: countTokens(text) }))
      .sort((a, b) => b.tokens - a.tokens);
    throw new ModelError(
      'settings',
      session.host.trans.__(
        'The prompt alone takes %1 tokens, too many for a window of %2 that is condensed at %3. Its largest part is "%4", with %5. Shorten the rules, or choose a model with a larger window.',
        fixed,
        contextWindow,
        Math.round(threshold),
        largest?.name,
        largest?.tokens
      )
    );
  }
  // Asked to condense early, or refused by the provider, it goes by what is in use.
  return Math.max(
    Math.min(threshold, used) - fixed,
    pictureBudget(contextWindow)
  );
}

function pruning(
  session: Session,
  briefing: Briefing,
  tokensBefore: number
): Condensed {
  const upTo = tailStart(
    session,
    briefing,
    roomOf(session, briefing, tokensBefore)
  );
  return sized({ method: 'pruned', upTo, tokensBefore }, session, briefing);
}

function sized(
  parts: Omit<Condensed, 'type' | 'tokensAfter'>,
  { log }: Session,
  briefing: Briefing,
  toCome = 0
): Condensed {
  const fact: Condensed = { type: 'condensed', ...parts, tokensAfter: 0 };
  const trial: TaskEntry = { ...fact, index: log.length, time: 0 };
  const tokens = estimateTokens([...log.entries, trial], briefing) + toCome;
  return { ...fact, tokensAfter: Math.round(tokens) };
}

/** Where the recent steps start that stay whole: always at a message, so no call loses its result. */
function tailStart({ log }: Session, briefing: Briefing, room: number): number {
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
    tokens += messageTokens(historyOf(step), briefing);
    // The model has yet to read the last step's results.
    const share = start === log.length ? SHARE.lastStep : SHARE.tail;
    if (entry.index < earliest || tokens > room * share) {
      break;
    }
    [start, end] = [entry.index, position];
  }
  return start;
}
