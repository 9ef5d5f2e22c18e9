/** A request in the format of Ollama's `/api/chat`. */
import { z } from 'zod';
import { parseJson } from '../../base/json';
import { Image } from '../../notebook/output';
import { ownReplay, ReplyTurn, validTurns } from '../history';
import { ModelRequest } from '../model';
import {
  capFor,
  effortFor,
  temperatureField,
  wantsNoThinking
} from '../options';
import { nonEmpty, wellFormed } from '../text';
import { Target } from '../wire';

export type OllamaBody = Record<string, unknown>;

const ollamaReplay = z.object({ message: z.object({ reasoning: z.string() }) });

export function ollamaBody(
  { system, messages, tools }: ModelRequest,
  target: Target
): OllamaBody {
  const turns = validTurns(messages, false).flatMap(turn =>
    turn.role === 'user'
      ? [{ role: 'user', ...contentOf(turn) }]
      : replyMessages(turn, target)
  );
  return {
    model: target.profile.model,
    messages: system.trim()
      ? [{ role: 'system', content: wellFormed(system) }, ...turns]
      : turns,
    ...(tools.length > 0 && {
      tools: tools.map(tool => ({ type: 'function', function: tool }))
    }),
    think: wantsNoThinking(target) ? false : (effortFor(target) ?? undefined),
    options: {
      num_ctx: target.contextWindow,
      num_predict: capFor(target) ?? undefined,
      ...temperatureField(target)
    },
    // A full window is then an error, and Sidecell decides what is left out.
    truncate: false,
    shift: false,
    stream: true
  };
}

function replyMessages(turn: ReplyTurn, { profile }: Target): object[] {
  const reply = {
    role: 'assistant',
    content: wellFormed(turn.text),
    thinking: ownReplay(turn, profile, ollamaReplay)?.message.reasoning,
    tool_calls: turn.calls.map(({ id, name, arguments: json }) => ({
      id,
      function: { name, arguments: parseJson(wellFormed(json)) }
    }))
  };
  const results = turn.calls.map(({ id, name, result }) => ({
    role: 'tool',
    tool_call_id: id,
    tool_name: name,
    ...contentOf(result)
  }));
  return [reply, ...results];
}

function contentOf({
  text,
  images
}: {
  text: string;
  images: Image[];
}): object {
  return {
    content: nonEmpty(text),
    ...(images.length > 0 && { images: images.map(({ base64 }) => base64) })
  };
}
