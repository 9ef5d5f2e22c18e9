import { historyOf, StoredMessage } from '../../task/history';
import { Usage } from '../../task/message';
import { countTokens, cutMiddle } from '../../base/budget';
import { messageOf } from '../../base/errors';
import { RequestSetup } from '../request-setup';
import { TurnContext } from '../turn-context';
import instructions from './summarize.md';

const SHARE_OF_WINDOW = 0.6;
const TOKENS_PER_WORD = 2;

/**
 * Asks the model to summarise the entries before `upTo`. There is no summary if the
 * request fails or the summary is no shorter than the original.
 */
export async function summarizeHistory(
  { activity, host, log, signal }: TurnContext,
  { connection }: RequestSetup,
  upTo: number,
  budget: number
): Promise<{ summary?: string; usage?: Usage }> {
  const older = log.entries.filter(
    ({ index, type }) =>
      type === 'condensed' ||
      (index < upTo && type !== 'observed' && type !== 'briefed')
  );
  const text = transcript(
    historyOf(older),
    connection.contextWindow * SHARE_OF_WINDOW
  );
  const words = String(Math.floor(budget / TOKENS_PER_WORD));
  const system = instructions.replace('{{words}}', words);
  const messages = [{ role: 'user' as const, text, images: [] }];
  let summary = '';
  let usage: Usage | undefined;
  try {
    for await (const event of connection.model.stream(
      { system, messages, tools: [] },
      signal
    )) {
      if (event.type === 'text') {
        summary += event.text;
      } else if (event.type === 'usage') {
        usage = event.usage;
      } else if (event.type === 'retry') {
        summary = '';
        activity.enter({ name: 'condensing', retry: event });
      }
    }
  } catch (error) {
    signal.throwIfAborted();
    host.record(`The summary failed: ${messageOf(error)}`);
    return { usage };
  }
  const useful = summary.trim() && countTokens(summary) < countTokens(text);
  return {
    summary: useful ? cutMiddle(summary.trim(), budget) : undefined,
    usage
  };
}

/** Plain text, so that the request needs neither tools nor a protocol. */
function transcript(
  messages: readonly StoredMessage[],
  tokens: number
): string {
  const perResult = Math.max(100, Math.floor((2 * tokens) / messages.length));
  const lines = messages.map(message => {
    if (message.role !== 'assistant') {
      return message.role === 'user'
        ? `User: ${message.text}`
        : `Result: ${cutMiddle(message.text, perResult)}`;
    }
    const calls = message.calls.map(
      call => `Call: ${call.name} ${cutMiddle(call.arguments, perResult)}`
    );
    return [message.text && `Agent: ${message.text}`, ...calls]
      .filter(Boolean)
      .join('\n');
  });
  return `<transcript>\n${cutMiddle(lines.join('\n'), Math.floor(tokens))}\n</transcript>`;
}
