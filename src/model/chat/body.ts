/** A request in the Chat Completions format. */
import type OpenAI from 'openai';
import { z } from 'zod';
import { Image } from '../../notebook/output';
import { ownReplay, ReplyTurn, validTurns } from '../history';
import { ModelRequest, ToolSpec } from '../model';
import {
  capFor,
  effortFor,
  temperatureField,
  wantsNoThinking
} from '../options';
import { Quirks } from '../quirks';
import { dataUrl, nonEmpty, wellFormed } from '../text';
import { Target } from '../wire';
import { plainSchema } from './plain-schema';

export type ChatBody = OpenAI.ChatCompletionCreateParamsStreaming;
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

export function chatBody(request: ModelRequest, target: Target): ChatBody {
  const { profile, quirks } = target;
  const { system, tools } = request;
  const messages: ChatMessage[] = system.trim()
    ? [{ role: 'system', content: wellFormed(system) }]
    : [];
  for (const turn of validTurns(request.messages, !!quirks.needsShortIds)) {
    if (turn.role === 'user') {
      addUser(messages, partsOf(turn.text, turn.images), quirks);
    } else {
      addReply(messages, turn, target);
    }
  }
  const cap = capFor(target);
  const capField = quirks.needsCompletionCap
    ? 'max_completion_tokens'
    : 'max_tokens';
  const marksCache = quirks.needsCacheMark && /claude/i.test(profile.model);
  return {
    model: profile.model,
    messages,
    ...effortFields(target),
    ...(tools.length > 0 && {
      tools: tools.map(tool => toolOf(tool, quirks)),
      ...(quirks.needsReasoningOff && { reasoning_effort: 'none' })
    }),
    ...(cap && { [capField]: cap }),
    ...temperatureField(target),
    ...(quirks.takesTemplateOptions &&
      wantsNoThinking(target) && {
        chat_template_kwargs: { enable_thinking: false }
      }),
    ...(quirks.reportsProgress && { return_progress: true }),
    ...(marksCache && { cache_control: { type: 'ephemeral' } }),
    stream: true,
    ...(!quirks.refusesUsageOption && {
      stream_options: { include_usage: true }
    })
  };
}

function effortFields(target: Target): object {
  const effort = effortFor(target);
  const { needsNestedEffort, needsThinkingSwitch } = target.quirks;
  if (!effort) {
    return {};
  }
  if (effort === 'none' && needsThinkingSwitch) {
    return { thinking: { type: 'disabled' } };
  }
  return needsNestedEffort
    ? { reasoning: { effort } }
    : { reasoning_effort: effort };
}

function toolOf(tool: ToolSpec, quirks: Quirks): OpenAI.ChatCompletionTool {
  const parameters = quirks.needsPlainSchemas
    ? plainSchema(tool.parameters)
    : tool.parameters;
  return { type: 'function', function: { ...tool, parameters } };
}

function addReply(
  messages: ChatMessage[],
  turn: ReplyTurn,
  { profile, quirks }: Target
): void {
  const { text, calls } = turn;
  const last = messages.at(-1)?.role;
  if (last !== 'user' && last !== 'tool') {
    messages.push({ role: 'user', content: 'Go on.' });
  }
  const own = ownReplay(turn, profile, chatReplay);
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
      addUser(messages, partsOf(caption, result.images), quirks);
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

function partsOf(text: string, images: Image[]): Part[] {
  return [
    { type: 'text', text: nonEmpty(text) },
    ...images.map((image): Part => ({
      type: 'image_url',
      image_url: { url: dataUrl(image) }
    }))
  ];
}
