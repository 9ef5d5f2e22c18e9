import { ToolSpec } from '../../model/model';
import { literalsOf, Schema, schemaOf, typesOf } from './schema';

/** Small models copy an example word for word, so it is a real call, of the first of these on offer. */
const EXAMPLES: [tool: string, argument: string, value: string][] = [
  ['execute_cell', 'code', '\nx = 1\nprint(x < 2)\n'],
  ['read_file', 'path', 'notes.md'],
  ['attempt_completion', 'result', 'The mean is 4.2.']
];

export function catalogue(tools: ToolSpec[]): string {
  if (tools.length === 0) {
    return '';
  }
  return `To call a tool, write its name as a tag around one tag for each argument, outside any code fence.${example(tools)}
Write a text argument exactly as it is, with no quotes or escapes; write an argument with a type as JSON. Leave out the optional ones (?) that you do not need. Close every tag. After your calls, stop: Sidecell runs them and sends you their results.

Tools:
${tools.map(describeTool).join('\n')}`;
}

function example(tools: ToolSpec[]): string {
  const found = EXAMPLES.find(([name]) =>
    tools.some(tool => tool.name === name)
  );
  if (!found) {
    return '';
  }
  const [name, argument, value] = found;
  return ` For example:\n<${name}>\n<${argument}>${value}</${argument}>\n</${name}>`;
}

function describeTool(tool: ToolSpec): string {
  const signature = fields(schemaOf(tool), false);
  return `- ${tool.name}(${signature}): ${tool.description}`;
}

/** `inJson` is false for a tool's own arguments, where text needs neither a type nor quotes. */
function fields(schema: Schema, inJson: boolean): string {
  return Object.entries(schema.properties ?? {})
    .map(([name, field]) => {
      const optional = schema.required?.includes(name) ? '' : '?';
      const type = describeType(field, inJson);
      const typed = type === 'string' && !inJson ? '' : `: ${type}`;
      const note = field.description ? ` (${field.description})` : '';
      return name + optional + typed + note;
    })
    .join(', ');
}

function describeType(schema: Schema, inJson: boolean): string {
  const choices =
    literalsOf(schema)?.map(value =>
      typeof value === 'string' && !inJson ? value : JSON.stringify(value)
    ) ?? (schema.anyOf ?? schema.oneOf)?.map(s => describeType(s, inJson));
  if (choices) {
    return choices.join('|');
  }
  if (schema.items) {
    return `[${describeType(schema.items, true)}]`;
  }
  if (Object.keys(schema.properties ?? {}).length > 0) {
    return `{${fields(schema, true)}}`;
  }
  return typesOf(schema).join('|') || 'any';
}
