/** The ways in which chat templates write one tool call. Each reader starts at a text's first character. */
import { isObject, parseJson } from '../../base/json';
import { ToolSpec } from '../model';

export interface WrittenCall {
  name: string;
  arguments: Record<string, unknown>;
}

/** The calls that a text starts with, and how many characters they take. */
export interface Reading {
  calls: WrittenCall[];
  length: number;
}

const NAME_KEYS = [
  'name',
  'tool',
  'tool_name',
  'function',
  'function_name',
  'action'
];
const ARGUMENT_KEYS = [
  'arguments',
  'parameters',
  'args',
  'params',
  'input',
  'tool_input',
  'action_input'
];

/** A tool's name with the marks around it, which ends where the arguments begin. */
const NAME =
  /^(?:<function=|<invoke name="|function<｜tool▁sep｜>|(?:to=)?functions\.)?([\w-]+)(?::\d+)?"?>?(?:\s|\[CALL_ID\]\w+|\[ARGS\]|<｜tool▁sep｜>|<\|(?:tool_call_argument_begin|constrain|message)\|>|(?:```)?json)*/;
const PARAMETER =
  /\s*(?:<parameter(?:=| name=")([\w-]+)"?>|<arg_key>([\w-]+)<\/arg_key>\s*<arg_value>)\n?([^]*?)\n?<\/(?:parameter|arg_value)>/gy;
const END_OF_PARAMETERS = /^\s*<\/(function|invoke|tool_call)>/;
const STRING_OR_BRACKET = /"(?:[^"\\]|\\[^])*"|[[\]{}]/g;

export function readCalls(
  text: string,
  tools: ToolSpec[]
): Reading | undefined {
  return readJsonCalls(text) ?? readNamedCall(text, tools);
}

/** `{"name": …, "arguments": …}`, or a list of such. */
function readJsonCalls(text: string): Reading | undefined {
  const { value, length } = leadingJson(text);
  const listed = isObject(value) ? (value.tool_calls ?? value) : value;
  const calls = [listed].flat().map(callIn);
  return calls.length > 0 && calls.every(call => call !== undefined)
    ? { calls, length }
    : undefined;
}

function callIn(value: unknown): WrittenCall | undefined {
  if (!isObject(value)) {
    return undefined;
  }
  if (isObject(value.function)) {
    return callIn(value.function);
  }
  const name = NAME_KEYS.map(key => value[key]).find(Boolean);
  const given =
    ARGUMENT_KEYS.map(key => value[key]).find(Boolean) ??
    (Object.keys(value).length === 1 && {});
  const parsed = typeof given === 'string' ? parseJson(given) : given;
  // With a description, it is a tool's definition.
  return typeof name === 'string' && isObject(parsed) && !value.description
    ? { name: name.replace(/^functions\./, ''), arguments: parsed }
    : undefined;
}

/** A name, followed by a JSON object or by a tag for each argument. */
function readNamedCall(text: string, tools: ToolSpec[]): Reading | undefined {
  const [head = '', name] = NAME.exec(text) ?? [];
  const tool = tools.find(each => each.name === name);
  if (!tool) {
    return undefined;
  }
  const rest = text.slice(head.length);
  const { value, length } = rest.startsWith('{')
    ? leadingJson(rest)
    : leadingParameters(rest, tool);
  return isObject(value)
    ? {
        calls: [{ name: tool.name, arguments: value }],
        length: head.length + length
      }
    : undefined;
}

interface Leading {
  value?: unknown;
  length: number;
}

function leadingParameters(text: string, tool: ToolSpec): Leading {
  const tags = [...text.matchAll(PARAMETER)];
  const length = tags.reduce((sum, [whole]) => sum + whole.length, 0);
  const entries = tags.map(([, name, key, value = '']) => {
    const parameter = name ?? key ?? '';
    return [parameter, takesText(tool, parameter) ? value : typed(value)];
  });
  const closed = END_OF_PARAMETERS.test(text.slice(length));
  return { value: closed && Object.fromEntries(entries), length };
}

function takesText({ parameters }: ToolSpec, name: string): boolean {
  const schema = isObject(parameters.properties) && parameters.properties[name];
  return isObject(schema) && [schema.type].flat().includes('string');
}

function typed(value: string): unknown {
  const json = value
    .trim()
    .replace(/^(True|False)$/, word => word.toLowerCase());
  return parseJson(json) ?? value;
}

/** Line breaks within strings are allowed, as small models write code that way. */
function leadingJson(text: string): Leading {
  let depth = 0;
  const tokens = /^[[{]/.test(text) ? text.matchAll(STRING_OR_BRACKET) : [];
  for (const { 0: token, index } of tokens) {
    depth += Number(/^[[{]/.test(token)) - Number(/^[\]}]/.test(token));
    if (depth === 0) {
      const json = text
        .slice(0, index + 1)
        .replace(STRING_OR_BRACKET, part =>
          part.replace(/[\n\r\t]/g, raw => JSON.stringify(raw).slice(1, -1))
        );
      return { value: parseJson(json), length: index + 1 };
    }
  }
  return { length: 0 };
}
