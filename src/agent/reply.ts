import { ModelError, ModelEvent } from '../model/model';
import { endpointMark } from '../model/profile';
import { Fact, TaskEntry } from '../task/entry';
import { TaskLog } from '../task/log';
import { Replay, ToolCall, Usage } from '../task/message';
import { untilAborted } from '../base/abort';
import { newId } from '../notebook/cell-ids';
import { PartialReply } from './activity';
import { RequestSetup } from './request-setup';
import { condense, fitContext } from './context/condense';
import { contextAfter, tokensInUse, wasTrimmed } from './context/usage';
import { cannotCall, fallBackToBlocks } from './fallback';
import { withoutFailedTries } from './fresh-start';
import { NextReply, nextReply } from './next-reply';
import { newsFor } from './observe/news';
import { requestFor } from './request';
import { keepProfile } from './task-profile';
import { cellsOf, TurnContext } from './turn-context';

type Reply = Extract<Fact, { type: 'reply' }>;

/** The entries after which a cue is due, and those that give one. */
const PROMPTS = ['user', 'reply', 'fell-back', 'cued', 'reminder'];

interface Received extends PartialReply {
  usage?: Usage;
  replay?: Replay;
}

/** Tells the model what is new, makes room if need be, and gets its next reply. */
export async function requestReply(turn: TurnContext): Promise<Reply> {
  turn.activity.enter({ name: 'preparing' });
  let setup = await brief(turn);
  if (cannotCall(turn.log.entries) && fallBackToBlocks(turn, setup)) {
    setup = await brief(turn);
  }
  await update(turn, setup);
  await fitContext(turn, setup);
  try {
    return await request(turn, setup);
  } catch (error) {
    const kind = error instanceof ModelError ? error.kind : undefined;
    if (kind === 'no-native-tools' && fallBackToBlocks(turn, setup)) {
      return requestReply(turn);
    }
    if (kind !== 'overflow') {
      throw error;
    }
    await condense(turn, setup);
    return request(turn, setup);
  }
}

async function update(turn: TurnContext, setup: RequestSetup): Promise<void> {
  const { log, signal, watcher } = turn;
  const latest = log.entries.findLast(({ type }) =>
    ['user', 'briefed', 'files-shown', 'reply'].includes(type)
  );
  if (latest?.type === 'user') {
    (await newsFor(latest, turn, setup)).forEach(fact => log.add(fact));
    return;
  }
  const last = log.entries.findLast(
    ({ type }) => type === 'user' || type === 'tool-ended'
  );
  const succeeded = last?.type === 'tool-ended' && last.status === 'ok';
  // A small model knows the variables of its own code, and would take seconds to read of them.
  if (!(succeeded && setup.protocolName === 'blocks' && log.seen.kernel)) {
    await watcher.observe(setup.connection, signal);
  }
}

/** Logs the cue for the next reply, unless it has one or a reminder. */
async function cue(turn: TurnContext, setup: RequestSetup): Promise<NextReply> {
  const { host, log, signal } = turn;
  const cells = setup.protocolName === 'blocks' ? await cellsOf(turn) : [];
  const next = nextReply(log.entries, cells, setup);
  const last = log.entries.findLast(({ type }) => PROMPTS.includes(type));
  if (next.cue && last?.type !== 'cued' && last?.type !== 'reminder') {
    const text = await untilAborted(host.redact(next.cue), signal);
    log.add({ type: 'cued', text });
  }
  return next;
}

async function brief(turn: TurnContext): Promise<RequestSetup> {
  const { setupBuilder, log, signal, watcher } = turn;
  const [info] = await Promise.all([
    watcher.systemInfo(signal),
    setupBuilder.loadProject(signal)
  ]);
  if (info !== log.state.system) {
    log.add({ type: 'system', info });
  }
  keepProfile(log, turn.host);
  const setup = await setupBuilder.build(signal);
  if (setup.connection.protocolReason) {
    noticeOnce(log, setup.connection.protocolReason);
  }
  setup.project.warnings.forEach(warning => noticeOnce(log, warning));
  return setup;
}

async function request(turn: TurnContext, setup: RequestSetup): Promise<Reply> {
  const { host, log } = turn;
  const { connection, mode, tools } = setup;
  const next = await cue(turn, setup);
  const entries = next.afresh ? withoutFailedTries(log.entries) : log.entries;
  const expected = tokensInUse(entries, setup);
  host.record(
    `Request in ${mode.slug} to ${connection.profile.model}: about ${expected} of ${connection.contextWindow} tokens. Tools: ${tools.map(tool => tool.name).join(', ')}`
  );
  const received = await receive(turn, setup, entries, next);
  const { text, reasoning, calls, usage, replay } = received;
  if (!text.trim() && calls.length === 0) {
    throw new ModelError(
      'other',
      host.trans.__('The model gave an empty reply.')
    );
  }
  if (wasTrimmed(expected, usage)) {
    noticeOnce(log, trimmingWarning(turn));
  }
  return {
    type: 'reply',
    text,
    reasoning: reasoning || undefined,
    calls: withOwnIds(calls),
    model: connection.profile.model,
    endpoint: endpointMark(connection.profile),
    usage,
    replay,
    context: contextAfter(received, expected, setup)
  };
}

async function receive(
  { activity, log, signal }: TurnContext,
  setup: RequestSetup,
  entries: readonly TaskEntry[],
  { placement, sampling }: NextReply
): Promise<Received> {
  const { connection, protocol, specs } = setup;
  const empty = (): Received => ({ text: '', reasoning: '', calls: [] });
  let received = empty();
  let unfinished: ToolCall[] = [];
  const since = Date.now();
  activity.enter({ name: 'requesting', draft: received, since });
  const asked = await untilAborted(requestFor(setup, log, entries), signal);
  const events = connection.model.stream({ ...asked, sampling }, signal);
  for await (const event of protocol.decode(events, specs, placement)) {
    if (event.type === 'partial-call') {
      const index = unfinished.findIndex(({ id }) => id === event.call.id);
      unfinished = unfinished.toSpliced(
        index < 0 ? Infinity : index,
        1,
        event.call
      );
    } else if (event.type === 'retry') {
      [received, unfinished] = [empty(), []];
    } else if (event.type === 'notice') {
      noticeOnce(log, event.text);
    } else {
      absorb(received, event);
    }
    activity.enter({
      name: 'requesting',
      draft: { ...received, calls: unfinished },
      since,
      retry: event.type === 'retry' ? event : undefined,
      read: event.type === 'progress' ? event.share : undefined
    });
  }
  signal.throwIfAborted();
  return received;
}

function absorb(received: Received, event: ModelEvent): void {
  if (event.type === 'text' || event.type === 'reasoning') {
    received[event.type] += event.text;
  } else if (event.type === 'call') {
    received.calls.push(event.call);
  } else if (event.type === 'usage') {
    received.usage = event.usage;
  } else if (event.type === 'replay') {
    received.replay = event.replay;
  }
}

/** Results find their call by its id, which some servers repeat or leave out. */
function withOwnIds(calls: readonly ToolCall[]): ToolCall[] {
  return calls.map((call, index) =>
    call.id && calls.findIndex(({ id }) => id === call.id) === index
      ? call
      : { ...call, id: newId(9) }
  );
}

function trimmingWarning({ host }: TurnContext): string {
  return host.trans.__(
    "The server counted far fewer tokens than were sent, so it has probably cut the prompt. Raise its context length (OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp), or set the profile's context window (SIDECELL_CONTEXT_WINDOW) to the real one."
  );
}

function noticeOnce(log: TaskLog, text: string): void {
  if (
    !log.entries.some(entry => entry.type === 'notice' && entry.text === text)
  ) {
    log.add({ type: 'notice', text });
  }
}
