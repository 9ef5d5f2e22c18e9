import { z } from 'zod';
import { parseJson } from './json';
import { ToolSpec } from './model';

/** How chat templates write a call. It reaches the text when the server has no parser for it. */
const TEMPLATE_MARKUP =
  /<function=[\w.-]+>|<tool_call>\s*[{<\w]|<function_calls>|<invoke name=|\[TOOL_(CALLS|REQUEST)\]|<\|(python_tag|tool_calls?(_\w+)?)\|?>|<｜tool▁calls?▁begin｜>|\bto=functions\./;

const CODE = /(`{3,}|~{3,})[^]*?(\1|$)|(`{1,2})[^\n]*?\3/g;

const jsonCall = z.union([
  z.object({ name: z.string(), arguments: z.looseObject({}) }),
  z.object({ name: z.string(), parameters: z.looseObject({}) })
]);

/** Whether a reply's text is an attempt at a tool call. Markup quoted as code is not. */
export function holdsCallMarkup(text: string, tools: ToolSpec[]): boolean {
  const prose = text.replace(CODE, '');
  const bare = parseJson(text.trim().replace(/^```(json)?|```$/g, ''));
  const called = jsonCall.safeParse(Array.isArray(bare) ? bare[0] : bare).data;
  return (
    TEMPLATE_MARKUP.test(prose) ||
    tools.some(
      ({ name }) =>
        name === called?.name ||
        (prose.includes(`<${name}>`) && prose.includes(`</${name}>`))
    )
  );
}
