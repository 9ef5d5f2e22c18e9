import { isObject, parseJson } from '../../base/json';
import { ToolSpec } from '../../model/model';
import { Message, ToolCall } from '../../task/message';
import { Arguments, argumentsByTool } from './schema';
import { JSON_MARK, valueOf } from './values';

export const RESULT_TAG = 'tool_result';

/** The conversation with its calls and results as text, however the calls were first made. */
export function encodeHistory(
  messages: Message[],
  tools: ToolSpec[]
): Message[] {
  const schemas = argumentsByTool(tools);
  return messages.map(message => {
    switch (message.role) {
      case 'user':
        return message;
      case 'assistant': {
        const calls = message.calls.map(call =>
          encodeCall(call, schemas.get(call.name))
        );
        const text = [message.text.trimEnd(), ...calls].filter(Boolean);
        return { ...message, text: text.join('\n'), calls: [] };
      }
      case 'tool': {
        // What a cell prints must not be able to end its result and pass for the user's words.
        const text = message.text.replaceAll(
          `</${RESULT_TAG}`,
          `<\\/${RESULT_TAG}`
        );
        return {
          role: 'user',
          text: `<${RESULT_TAG} name="${message.name}">\n${text}\n</${RESULT_TAG}>`,
          images: message.images
        };
      }
    }
  });
}

function encodeCall(call: ToolCall, schemas: Arguments | undefined): string {
  const { name } = call;
  const values = parseJson(call.arguments);
  if (!isObject(values)) {
    return `<${name}>${call.arguments}</${name}>`;
  }
  if (call.fault && typeof values.written === 'string') {
    return values.written;
  }
  const tags = [name, ...Object.keys(values), ...(schemas?.keys() ?? [])];
  const clashes = (text: string): boolean =>
    tags.some(tag => text.includes(`<${tag}`) || text.includes(`</${tag}`));
  const lines = Object.entries(values).map(([key, value]) => {
    const json = JSON.stringify(value);
    const escaped = clashes(json) ? json.replaceAll('<', '\\u003c') : json;
    if (typeof value !== 'string') {
      return `<${key}>${escaped}</${key}>`;
    }
    const plain = [value, `\n${value}\n`].find(
      text => !clashes(text) && valueOf(text, schemas?.get(key)) === value
    );
    return plain === undefined
      ? `<${key} ${JSON_MARK}>${escaped}</${key}>`
      : `<${key}>${plain}</${key}>`;
  });
  return [`<${name}>`, ...lines, `</${name}>`].join('\n');
}
