import { ToolSpec } from '../../model/model';
import { RESULT_TAG } from './history';
import { literalsOf, Schema, schemaOf, typesOf } from './schema';

const HOW_TO_CALL = `To call a tool, write its name as a tag around one tag for each argument, outside any code fence:
<tool_name>
<argument_name>value</argument_name>
</tool_name>
Write a text argument exactly as it is, with no quotes or escapes; write an argument with a type as JSON. Leave out the optional ones (?) that you do not need. After your calls, stop: each result comes back in a <${RESULT_TAG}> tag.`;

export function catalogue(tools: ToolSpec[]): string {
  return tools.length > 0
    ? `${HOW_TO_CALL}\n\nTools:\n${tools.map(describeTool).join('\n')}`
    : '';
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
