/** Tokens are o200k, over message text, tool calls, and the tool schemas as compact JSON. */
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { ChatMessage, ChatRequest, textOf } from '../../ui-tests/mock/check';
import { Exchange } from './model';
import { sum } from './row';

export function messageTokens(message: ChatMessage): number {
  const calls = 'tool_calls' in message ? (message.tool_calls ?? []) : [];
  const texts = calls.map(call => call.function.name + call.function.arguments);
  return sum([textOf(message), ...texts].map(text => countTokens(text)));
}

export function requestTokens({ messages, tools }: ChatRequest): number {
  return sum(messages.map(messageTokens)) + countTokens(JSON.stringify(tools));
}

/** The system prompt and the tool schemas. */
export function fixedTokens({ body }: Exchange): number {
  const messages = body.messages.filter(({ role }) => role === 'system');
  return requestTokens({ ...body, messages });
}

/** The last message that the model was sent. It must match, or the script did not do its job. */
export function lastMessage(
  exchanges: Exchange[],
  expected: RegExp
): ChatMessage {
  const message = exchanges.at(-1)?.body.messages.at(-1);
  const text = message ? textOf(message) : '';
  if (!message || !expected.test(text)) {
    throw new Error(
      `The model was not sent ${expected}: ${text.slice(0, 500)}`
    );
  }
  return message;
}

/** Whether a request has the tools of an earlier one, and begins with all of its messages. */
export function beginsWith(later: ChatRequest, earlier: ChatRequest): boolean {
  const start = later.messages.slice(0, earlier.messages.length);
  return (
    JSON.stringify([later.tools, start]) ===
    JSON.stringify([earlier.tools, earlier.messages])
  );
}
