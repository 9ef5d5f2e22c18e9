import { z } from 'zod';
import { Message, ToolCall } from '../task/message';
import { Image } from '../notebook/output';
import { isObject, parseJson } from '../base/json';
import { Profile, replayScope } from './profile';

type Of<Role extends Message['role']> = Extract<Message, { role: Role }>;

/** A message as every wire format needs it: each call has its result beside it. */
type Turn = Of<'user'> | ReplyTurn;

export type ReplyTurn = Omit<Of<'assistant'>, 'calls'> & {
  calls: AnsweredCall[];
};

export interface AnsweredCall extends ToolCall {
  result: { text: string; images: Image[] };
}

const PORTABLE_ID = /^[\w-]{1,40}$/;
const SHORT_ID = /^[a-z\d]{9}$/i;
const NO_RESULT = { text: 'The outcome of this call is unknown.', images: [] };

/**
 * The conversation in a form that providers accept, whatever a model wrote earlier.
 * A turn depends only on what came before it, so a longer history starts with the same bytes.
 */
export function validTurns(messages: Message[], shortIds: boolean): Turn[] {
  const validId = idRepairer(shortIds ? SHORT_ID : PORTABLE_ID);
  const turns: Turn[] = [];
  let open: { id: string; call: AnsweredCall }[] = [];
  for (const message of messages) {
    if (message.role === 'assistant') {
      open = message.calls.map(call => ({
        id: call.id,
        call: { ...validCall(call), id: validId(call.id), result: NO_RESULT }
      }));
      turns.push({ ...message, calls: open.map(({ call }) => call) });
      continue;
    }
    const { text, images } = message;
    const answered = open.find(
      ({ id, call }) =>
        message.role === 'tool' &&
        message.callId === id &&
        call.result === NO_RESULT
    );
    if (answered) {
      answered.call.result = { text, images };
    } else {
      turns.push({ role: 'user', text, images });
    }
  }
  return turns;
}

/** What a reply carries for this model, if it made the reply, and in this wire format. */
export function ownReplay<Fields>(
  { replay }: ReplyTurn,
  profile: Profile,
  schema: z.ZodType<Fields>
): Fields | undefined {
  return replay?.endpoint === replayScope(profile)
    ? schema.safeParse(replay.fields).data
    : undefined;
}

function idRepairer(valid: RegExp): (id: string) => string {
  const used = new Set<string>();
  return id => {
    for (let n = used.size; !valid.test(id) || used.has(id); n++) {
      id = `c${String(n).padStart(8, '0')}`;
    }
    used.add(id);
    return id;
  };
}

function validCall({ id, name, arguments: json }: ToolCall): ToolCall {
  return {
    id,
    name: name
      .replace(/[^\w-]/g, '_')
      .replace(/^(?![A-Za-z_])/, '_')
      .slice(0, 64),
    arguments: isObject(parseJson(json))
      ? json
      : JSON.stringify({ malformed_arguments: json })
  };
}
