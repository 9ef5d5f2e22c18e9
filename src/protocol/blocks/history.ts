import { z } from 'zod';
import { parseJson } from '../../base/json';
import { Message, ToolCall } from '../../task/message';
import { fenced } from './fences';

/** As in 24.599999999999998, which a small model reports as 24. */
const FLOAT_NOISE = /\b\d+\.\d*(0{8,}|9{8,})\d{1,2}\b/g;

const cellArguments = z
  .object({
    code: z.string(),
    replace: z.string(),
    source: z.string(),
    cell_type: z.string()
  })
  .partial();

/** The conversation with its calls as blocks, and with user and model taking turns, as chat templates demand. */
export function encodeAsBlocks(
  messages: readonly Message[],
  language: string
): Message[] {
  const turns: Message[] = [];
  for (const message of messages.map(each => asText(each, language))) {
    const last = turns.at(-1);
    if (last?.role === 'user' && message.role === 'user') {
      turns[turns.length - 1] = {
        role: 'user',
        text: `${last.text}\n\n${message.text}`,
        images: [...last.images, ...message.images]
      };
    } else {
      turns.push(message);
    }
  }
  return turns;
}

function asText(message: Message, language: string): Message {
  switch (message.role) {
    case 'user':
      return message;
    case 'assistant': {
      const blocks = message.calls.map(call => asBlock(call, language));
      const text = [message.text.trimEnd(), ...blocks].filter(Boolean);
      return { ...message, text: text.join('\n\n'), calls: [] };
    }
    case 'tool': {
      // What a cell prints must not be able to end its output and pass for the user's words.
      const text = message.text
        .replace(/<\/(?=output)/gi, '<\\/')
        .replace(FLOAT_NOISE, withoutNoise);
      const { images } = message;
      return { role: 'user', text: `<output>\n${text}\n</output>`, images };
    }
  }
}

function withoutNoise(number: string): string {
  // With fewer digits than a float has, the zeros or nines are the value's own.
  const digits = number.replace(/^[0.]+|\./g, '').length;
  return digits < 16 ? number : String(Number(Number(number).toPrecision(14)));
}

/** A call that is no cell was made under another protocol, and is only named. */
function asBlock(call: ToolCall, language: string): string {
  const given = cellArguments.safeParse(parseJson(call.arguments)).data;
  const source = given?.code ?? given?.replace ?? given?.source;
  return source === undefined || !call.name.endsWith('_cell')
    ? `(${call.name})`
    : fenced(given?.cell_type === 'markdown' ? 'markdown' : language, source);
}
