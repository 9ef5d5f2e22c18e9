/** A request in the Messages format. */
import type Anthropic from '@anthropic-ai/sdk';
import { z } from 'zod';
import { fingerprint } from '../../base/fingerprint';
import { Image } from '../../notebook/output';
import { Block, blocksOf, layout } from '../blocks';
import { AnsweredCall, ownReplay, validTurns } from '../history';
import { parseJson } from '../../base/json';
import { ModelRequest } from '../model';
import { capFor, temperatureField } from '../options';
import { nonEmpty, wellFormed } from '../text';
import { Target } from '../wire';
import { Entry, thinkingFields } from './thinking';

export type MessagesBody = Anthropic.MessageCreateParamsStreaming;
type Content = Anthropic.ContentBlockParam;
type Part = Anthropic.TextBlockParam | Anthropic.ImageBlockParam;
type Head = Pick<MessagesBody, 'system' | 'tools'>;

/** `prefix` marks the request that the reply answered. Its thinking is valid after no other. */
const messagesReplay = z.object({ prefix: z.string(), blocks: layout });
export type MessagesReplay = z.infer<typeof messagesReplay>;

/** The API insists on a limit. This one fits beside a window that is about to be condensed. */
const USUAL_CAP = 32_000;
const CACHED = { cache_control: { type: 'ephemeral' } } as const;

export function messagesBody(
  request: ModelRequest,
  target: Target
): MessagesBody {
  const { profile, quirks, contextWindow } = target;
  const head = headOf(request);
  const entries = entriesOf(request, head, target);
  const cap =
    capFor(target) ??
    Math.min(
      USUAL_CAP,
      Math.floor(contextWindow / 4),
      quirks.highestCap ?? Infinity
    );
  return {
    model: profile.model,
    max_tokens: cap,
    ...temperatureField(target),
    ...head,
    messages: withCacheMarks(entries),
    ...thinkingFields(entries, cap, target),
    stream: true
  };
}

/** A fingerprint of all that a reply's thinking is bound to. */
export function prefixOf(body: MessagesBody): string {
  return body.messages.reduce(
    extended,
    extended('', [body.system, body.tools])
  );
}

function extended(prefix: string, part: unknown): string {
  const unmarked = JSON.stringify(part, (key, value: unknown) =>
    key === 'cache_control' ? undefined : value
  );
  return fingerprint(prefix + unmarked);
}

function headOf({ system, tools }: ModelRequest): Head {
  return {
    ...(system.trim() && {
      system: [{ type: 'text', text: wellFormed(system), ...CACHED }]
    }),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: { ...parameters, type: 'object' }
      }))
    })
  };
}

function entriesOf(
  { messages }: ModelRequest,
  head: Head,
  { profile }: Target
): Entry[] {
  const entries: Entry[] = [];
  let prefix = extended('', [head.system, head.tools]);
  let said: Content[] = [];
  const add = (entry: Entry): void => {
    entries.push(entry);
    prefix = extended(prefix, entry);
  };
  const addUser = (): void => {
    const content = said.length > 0 ? said : partsOf(GO_ON);
    add({ role: 'user', content });
  };
  for (const turn of validTurns(messages, false)) {
    if (turn.role === 'user') {
      said.push(...partsOf(turn));
      continue;
    }
    addUser();
    const own = ownReplay(turn, profile, messagesReplay);
    const slots = own?.prefix === prefix ? own.blocks : undefined;
    add({ role: 'assistant', content: blocksOf(turn, slots).map(contentOf) });
    said = turn.calls.map(resultOf);
  }
  addUser();
  return entries;
}

const GO_ON = { text: 'Go on.', images: [] };

/** Marks where this request ends, and where the last one did, however many blocks lie between. */
function withCacheMarks(entries: Entry[]): Entry[] {
  return entries.map((entry, index) => {
    const last = entry.content.at(-1);
    return last && entry.role === 'user' && index >= entries.length - 3
      ? { ...entry, content: entry.content.with(-1, { ...last, ...CACHED }) }
      : entry;
  });
}

function contentOf(block: Block): Content {
  if (block.kind === 'reasoning') {
    return block.fields as unknown as Content;
  }
  if (block.kind === 'text') {
    return { type: 'text', text: block.text };
  }
  const { id, name, arguments: json } = block.call;
  return { type: 'tool_use', id, name, input: parseJson(wellFormed(json)) };
}

function resultOf({ id, result }: AnsweredCall): Content {
  return { type: 'tool_result', tool_use_id: id, content: partsOf(result) };
}

function partsOf({ text, images }: { text: string; images: Image[] }): Part[] {
  return [
    { type: 'text', text: nonEmpty(text) },
    ...images.map(({ mimeType, base64: data }): Part => ({
      type: 'image',
      source: {
        type: 'base64',
        media_type: mimeType as Anthropic.Base64ImageSource['media_type'],
        data
      }
    }))
  ];
}
