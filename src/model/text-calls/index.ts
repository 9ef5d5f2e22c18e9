/** Tool calls that arrive as text, because the server has no parser for the model's notation. */
import { ToolCall } from '../../task/message';
import { newCallId } from '../call-id';
import { ModelRequest, ToolSpec } from '../model';
import { isQuotedAfter } from '../quoting';
import { looksLikeCall } from './attempt';
import { readCalls, WrittenCall } from './notations';

/** The marks that stand before, between and after calls. */
const MARK = String.raw`</?(?:\w+:)?(?:tool_calls?|tools|function_calls?|TOOLCALL)>|</(?:function|invoke)>|\[(?:TOOL_CALLS|TOOL_REQUEST|END_TOOL_REQUEST)\]|<\|(?:python_tag|/?tool_calls?(?:_\w+)?|eo[mt]_id|call)\|>|<｜tool▁calls?▁(?:begin|end)｜>|(?:<\|start\|>assistant)?<\|channel\|>commentary`;
const MARKS = new RegExp(String.raw`^(?:(?:\s*\x60{3})?\s*(?:${MARK}))*`);
const START = new RegExp(`${MARK}|<function=|<invoke name=`, 'g');

/** A reply that is JSON and nothing else, with or without a fence. */
const ONLY_JSON =
  /^\s*(?:```(?:json|tool_\w+)?\s*([[{][^]*[\]}])\s*```|([[{][^]*[\]}]))\s*$/;

export type TextCalls =
  /** `text` is what came before the calls. What follows them was written without their results. */
  | { kind: 'calls'; text: string; calls: ToolCall[] }
  /** The model tried to call a tool, in a way that cannot be read. */
  | { kind: 'unreadable' }
  | { kind: 'none' };

interface Found {
  calls: WrittenCall[];
  /** Each call as it was written. */
  sources: string[];
  rest: string;
}

export function callsInText(text: string, request: ModelRequest): TextCalls {
  const { tools } = request;
  const [, fenced, bare] = ONLY_JSON.exec(text) ?? [];
  const json = fenced ?? bare;
  const whole = json ? readAll(json, tools) : undefined;
  const start = whole?.sources.length ? 0 : startOfMarkup(text);
  const { calls, sources, rest } = whole?.sources.length
    ? whole
    : readAll(text.slice(start), tools);
  if (sources.some(source => repeatsMessage(source, request))) {
    return { kind: 'none' };
  }
  const offered = ({ name }: WrittenCall): boolean =>
    tools.some(tool => tool.name === name);
  const endsLine = /^[ \t\r]*(\n|$)/.test(rest);
  if (
    calls.length === 0 ||
    !calls.every(offered) ||
    !endsLine ||
    looksLikeCall(rest, tools)
  ) {
    return { kind: looksLikeCall(json ?? text, tools) ? 'unreadable' : 'none' };
  }
  return {
    kind: 'calls',
    text: text.slice(0, start).trimEnd(),
    calls: calls.map(call => ({
      id: newCallId(),
      name: call.name,
      arguments: JSON.stringify(call.arguments)
    }))
  };
}

function startOfMarkup(text: string): number {
  const live = [...text.matchAll(START)].find(
    ({ index }) => !isQuotedAfter(text.slice(0, index))
  );
  return live?.index ?? text.length;
}

/** The calls that follow one another from the start of `text`. */
function readAll(text: string, tools: ToolSpec[]): Found {
  const found: Found = { calls: [], sources: [], rest: text };
  for (;;) {
    found.rest = found.rest.replace(MARKS, '');
    const next = found.rest.replace(/^[\s;]+/, '');
    const reading = readCalls(next, tools);
    if (!reading) {
      return found;
    }
    found.calls.push(...reading.calls);
    found.sources.push(next.slice(0, reading.length));
    found.rest = next.slice(reading.length);
  }
}

/** A call that a cell, a file or the user has shown to the model is a quotation, however it is laid out. */
function repeatsMessage(source: string, { messages }: ModelRequest): boolean {
  const letters = (text: string): string =>
    text.replace(/\\+[nt]|[^\p{L}\d]/gu, '');
  const call = letters(source);
  return messages.some(
    ({ role, text }) => role !== 'assistant' && letters(text).includes(call)
  );
}
