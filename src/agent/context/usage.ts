import { EntryOf, TaskEntry } from '../../task/entry';
import { historyOf, StoredMessage } from '../../task/history';
import { Replay, ToolCall, Usage } from '../../task/message';
import { countTokens } from '../../base/budget';
import { fingerprint } from '../../base/fingerprint';
import { PartialReply } from '../activity';
import { RequestSetup } from '../request-setup';

const PER_MESSAGE = 6;
const PER_CALL = 14;
export const PER_IMAGE = 1000;

/** The tokens of the prompt and the tools, which no condensing can free. */
export function fixedTokens({ protocol, system, specs }: RequestSetup): number {
  const request = protocol.encode({ system, messages: [], tools: specs });
  return (
    countTokens(request.system) + countTokens(JSON.stringify(request.tools))
  );
}

function replyTokens(reply: { text: string; calls: ToolCall[] }): number {
  return reply.calls.reduce(
    (sum, call) => sum + PER_CALL + countTokens(call.arguments),
    PER_MESSAGE + countTokens(reply.text)
  );
}

export function messageTokens(
  messages: readonly StoredMessage[],
  { connection }: RequestSetup
): number {
  const perImage = connection.vision ? PER_IMAGE : 0;
  const tokensOf = (message: StoredMessage): number =>
    message.role === 'assistant'
      ? replyTokens(message)
      : PER_MESSAGE +
        countTokens(message.text) +
        perImage * message.images.length;
  return messages.reduce((sum, message) => sum + tokensOf(message), 0);
}

export function estimateTokens(
  entries: readonly TaskEntry[],
  setup: RequestSetup
): number {
  return fixedTokens(setup) + messageTokens(historyOf(entries), setup);
}

/** The size of the next request: the last reported one, plus an estimate for what is new. */
export function tokensInUse(
  entries: readonly TaskEntry[],
  setup: RequestSetup
): number {
  const position = entries.findLastIndex(
    ({ type }) => type === 'reply' || type === 'condensed'
  );
  const last = entries[position];
  if (last?.type !== 'reply' || last.context?.prompt !== promptMark(setup)) {
    return estimateTokens(entries, setup);
  }
  const updates = historyOf(entries.slice(position)).slice(1);
  return last.context.used + messageTokens(updates, setup);
}

/**
 * The context in use after a reply. An implausibly low reported count is replaced by our
 * estimate.
 */
export function contextAfter(
  reply: PartialReply & { usage?: Usage; replay?: Replay },
  expected: number,
  setup: RequestSetup
): EntryOf<'reply'>['context'] {
  const { usage } = reply;
  const input = usage && !isFarBelow(usage, expected) ? usage.input : expected;
  // Reasoning goes back with the results of its calls. After that, the server's count includes it.
  const replayed = reply.replay && reply.calls.length > 0;
  return {
    used:
      input +
      replyTokens(reply) +
      (replayed ? countTokens(reply.reasoning) : 0),
    window: setup.connection.contextWindow,
    prompt: promptMark(setup)
  };
}

/** Whether the server seems to have cut the prompt to fit a smaller window. */
export function wasTrimmed(
  expected: number,
  usage: Usage | undefined
): boolean {
  const smallestWindow = 1000;
  return (
    usage !== undefined &&
    usage.input >= smallestWindow &&
    isFarBelow(usage, expected)
  );
}

function isFarBelow(usage: Usage, expected: number): boolean {
  return usage.input < expected / 2;
}

function promptMark({ connection, system, tools }: RequestSetup): string {
  const names = tools.map(tool => tool.name).join();
  return fingerprint(connection.profile.model + system + names);
}
