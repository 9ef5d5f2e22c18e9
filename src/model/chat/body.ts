/** A request in the Chat Completions format. */
import type OpenAI from 'openai';
import { z } from 'zod';
import { Image } from '../../workspace/output';
import { Turn, validTurns } from '../history';
import { ModelRequest } from '../model';
import { Profile, replayScope } from '../profile';
import { Quirks } from '../quirks';

type ChatMessage = OpenAI.ChatCompletionMessageParam;
type Part = OpenAI.ChatCompletionContentPart;

/** Fields of the reply itself, and the `extra_content` of each call, by position. */
const chatReplay = z.object({
  message: z.record(z.string(), z.unknown()),
  calls: z.array(z.unknown())
});
export type ChatReplay = z.infer<typeof chatReplay>;

/** What Gemini takes in place of a signature, for a call that another model made. */
const UNSIGNED = {
  google: { thought_signature: 'skip_thought_signature_validator' }
};

export function chatBody(
  request: ModelRequest,
  profile: Profile,
  quirks: Quirks
): OpenAI.ChatCompletionCreateParamsStreaming {
  const { system, tools } = request;
  const messages: ChatMessage[] = system.trim()
    ? [{ role: 'system', content: wellFormed(system) }]
    : [];
  for (const turn of validTurns(request.messages, !!quirks.needsShortIds)) {
    if (turn.role === 'user') {
      addUser(messages, partsOf(turn.text, turn.images, quirks), quirks);
    } else {
      addReply(messages, turn, replayScope(profile), quirks);
    }
  }
  return {
    model: profile.model,
    messages,
    ...(tools.length > 0 && {
      tools: tools.map(tool => ({ type: 'function', function: { ...tool } })),
      ...(quirks.needsReasoningOff && { reasoning_effort: 'none' })
    }),
    stream: true,
    ...(!quirks.refusesUsageOption && {
      stream_options: { include_usage: true }
    })
  };
}

function addReply(
  messages: ChatMessage[],
  { text, calls, replay }: Extract<Turn, { role: 'assistant' }>,
  scope: string,
  quirks: Quirks
): void {
  const last = messages.at(-1)?.role;
  if (last !== 'user' && last !== 'tool') {
    messages.push({ role: 'user', content: 'Go on.' });
  }
  const own =
    replay?.endpoint === scope
      ? chatReplay.safeParse(replay.fields).data
      : undefined;
  const toolCalls = calls.map(({ id, name, arguments: json }, index) => {
    const standIn = quirks.needsSignatures && index === 0 ? UNSIGNED : null;
    const extra = own?.calls[index] ?? standIn;
    return {
      id,
      type: 'function' as const,
      function: { name, arguments: wellFormed(json) },
      ...(extra !== null && { extra_content: extra })
    };
  });
  messages.push({
    ...plainReply(calls.length > 0 && !text.trim() ? null : text, quirks),
    ...(calls.length > 0 && { tool_calls: toolCalls }),
    ...(!quirks.refusesReasoning && own?.message)
  });
  for (const { id, result } of calls) {
    const content = nonEmpty(result.text);
    messages.push({ role: 'tool', tool_call_id: id, content });
  }
  // A tool message holds only text, so its images follow all the results.
  for (const { name, result } of calls) {
    if (result.images.length > 0) {
      const caption = `Images from ${name}:`;
      addUser(messages, partsOf(caption, result.images, quirks), quirks);
    }
  }
}

function plainReply(
  text: string | null,
  quirks: Quirks
): OpenAI.ChatCompletionAssistantMessageParam {
  return {
    role: 'assistant',
    content: text === null ? null : nonEmpty(text),
    ...(quirks.needsReasoning && { reasoning_content: '' })
  };
}

/** Joins a user message to one just before it, since many chat templates insist that roles alternate. */
function addUser(messages: ChatMessage[], added: Part[], quirks: Quirks): void {
  const last = messages.at(-1);
  let parts = added;
  if (last?.role === 'user') {
    messages.pop();
    parts = Array.isArray(last.content)
      ? [...last.content, ...added]
      : [{ type: 'text', text: last.content }, ...added];
  } else if (last?.role === 'tool' && quirks.needsReplyAfterResults) {
    messages.push(plainReply('I have the results.', quirks));
  }
  const content = parts.every(part => part.type === 'text')
    ? parts.map(part => part.text).join('\n\n')
    : parts;
  messages.push({ role: 'user', content });
}

function partsOf(text: string, images: Image[], quirks: Quirks): Part[] {
  return [
    { type: 'text', text: nonEmpty(text) },
    ...images.map(({ mimeType, base64 }): Part =>
      quirks.refusesImages
        ? { type: 'text', text: '[An image that you cannot see.]' }
        : {
            type: 'image_url',
            image_url: { url: `data:${mimeType};base64,${base64}` }
          }
    )
  ];
}

function nonEmpty(text: string): string {
  return text.trim() ? wellFormed(text) : '(empty)';
}

/** Half of a surrogate pair is not valid UTF-8. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\ufffd');
}
