import { ToolSpec } from '../model';

/** How chat templates write a call. It reaches the text when the server has no parser for it. */
const TEMPLATE_MARKUP =
  /<function=[\w.-]+>|<tool_call>\s*[{<\w]|<function_calls>|<invoke name=|\[TOOL_(CALLS|REQUEST)\]|<\|(python_tag|tool_calls?(_\w+)?)\|?>|<｜tool▁calls?▁begin｜>|\bto=functions\./;

const QUOTED = /(`{3,}|~{3,})[^]*?(\1|$)|(`{1,2})[^\n]*?\3|(?<=^|\n) *>.*/g;

/** Whether a reply's text is an attempt at a tool call. Quoted markup is not. */
export function looksLikeCall(text: string, tools: ToolSpec[]): boolean {
  const prose = text.replace(QUOTED, '');
  const called = namesCalled(prose);
  return (
    TEMPLATE_MARKUP.test(prose) ||
    tools.some(
      ({ name }) =>
        called.includes(name) ||
        (prose.includes(`<${name}>`) && prose.includes(`</${name}>`))
    )
  );
}

const ARGUMENTS = String.raw`"(?:arguments|args|parameters|params|(?:tool_|action_)?input)"\s*:\s*["{]`;
const NAME = String.raw`"(?:(?:tool_|function_)?name|tool|function|action)"\s*:\s*"(?:functions\.)?([\w-]+)"`;

/** A name and its arguments, in either order. It is not parsed, as a small model's JSON is often broken. */
const JSON_CALL = new RegExp(
  String.raw`${NAME}(?=\s*,[^{}]{0,200}${ARGUMENTS})|${ARGUMENTS}(?=[^]*?["}]\s*,\s*${NAME}\s*\})`,
  'g'
);

function namesCalled(text: string): string[] {
  return [...text.matchAll(JSON_CALL)].map(match => match[1] ?? match[2] ?? '');
}
