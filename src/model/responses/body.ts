/** A request in the Responses format. */
import type OpenAI from 'openai';
import { z } from 'zod';
import { Image } from '../../notebook/output';
import { Block, blocksOf, layout } from '../blocks';
import { ownReplay, ReplyTurn, validTurns } from '../history';
import { ModelRequest } from '../model';
import { capFor, effortFor, temperatureField } from '../options';
import { dataUrl, nonEmpty, wellFormed } from '../text';
import { Target } from '../wire';

export type ResponsesBody = OpenAI.Responses.ResponseCreateParamsStreaming;
type Item = OpenAI.Responses.ResponseInputItem;
type Part =
  OpenAI.Responses.ResponseInputText | OpenAI.Responses.ResponseInputImage;

const responsesReplay = z.object({ items: layout });
export type ResponsesReplay = z.infer<typeof responsesReplay>;

export function responsesBody(
  { system, messages, tools }: ModelRequest,
  target: Target
): ResponsesBody {
  const { profile, quirks } = target;
  const effort = effortFor(target);
  const cap = capFor(target);
  const summarizes = effort !== 'none' && !quirks.refusesSummaries;
  return {
    model: profile.model,
    ...(system.trim() && { instructions: wellFormed(system) }),
    input: validTurns(messages, false).flatMap((turn): Item[] =>
      turn.role === 'user'
        ? [{ type: 'message', role: 'user', content: partsOf(turn) }]
        : replyItems(turn, target)
    ),
    ...(tools.length > 0 && {
      // Strict is the default here, and would make every optional argument a required one.
      tools: tools.map(tool => ({ type: 'function', ...tool, strict: false }))
    }),
    ...(effort && {
      reasoning: { effort, ...(summarizes && { summary: 'auto' }) }
    }),
    ...(cap && { max_output_tokens: cap }),
    ...temperatureField(target),
    // The provider keeps no conversation, so its reasoning has to travel with the task.
    store: false,
    ...(!quirks.refusesEncryptedReasoning && {
      include: ['reasoning.encrypted_content']
    }),
    stream: true
  };
}

function replyItems(turn: ReplyTurn, { profile, quirks }: Target): Item[] {
  const own = quirks.refusesReasoning
    ? undefined
    : ownReplay(turn, profile, responsesReplay);
  const results = turn.calls.map(({ id, result }): Item => ({
    type: 'function_call_output',
    call_id: id,
    output: result.images.length > 0 ? partsOf(result) : nonEmpty(result.text)
  }));
  return [...blocksOf(turn, own?.items).map(itemOf), ...results];
}

function itemOf(block: Block): Item {
  const { fields } = block;
  if (block.kind === 'reasoning') {
    return fields as unknown as Item;
  }
  if (block.kind === 'call') {
    const { id, name, arguments: json } = block.call;
    return {
      ...fields,
      type: 'function_call',
      call_id: id,
      name,
      arguments: wellFormed(json)
    };
  }
  const message = { ...fields, type: 'message', role: 'assistant' } as const;
  return typeof fields.id === 'string'
    ? {
        ...message,
        id: fields.id,
        status: 'completed',
        content: [{ type: 'output_text', text: block.text, annotations: [] }]
      }
    : { ...message, content: block.text };
}

function partsOf({ text, images }: { text: string; images: Image[] }): Part[] {
  return [
    { type: 'input_text', text: nonEmpty(text) },
    ...images.map((image): Part => ({
      type: 'input_image',
      image_url: dataUrl(image),
      detail: 'auto'
    }))
  ];
}
