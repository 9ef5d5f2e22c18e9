import { isObject, parseJson } from '../../base/json';
import { ToolCall } from '../../task/message';
import { ToolSpec } from '../model';
import { listOf, rewriteSchema, Schema } from '../schema';

const AS_JSON = 'Write it as JSON, in a string.';

/** A tool's parameters in the few keywords that Gemini knows. Undefined if it has none. */
export function plainSchema(root: Schema): Schema | undefined {
  const plain = narrowed(rewriteSchema(root, narrowed).schema);
  return takesJson(plain) ? undefined : plain;
}

/** A call whose arguments are as its tool takes them, where `plainSchema` asked for JSON in a string. */
export function withJsonRead(call: ToolCall, tools: ToolSpec[]): ToolCall {
  const tool = tools.find(({ name }) => name === call.name);
  const given = parseJson(call.arguments);
  return tool && isObject(given)
    ? {
        ...call,
        arguments: JSON.stringify(read(given, plainSchema(tool.parameters)))
      }
    : call;
}

function read(value: unknown, schema: unknown): unknown {
  if (!isObject(schema)) {
    return value;
  }
  const { anyOf, items, properties } = schema;
  if (anyOf) {
    return listOf(anyOf).reduce(read, value);
  }
  if (typeof value === 'string') {
    return takesJson(schema) ? (parseJson(value) ?? value) : value;
  }
  if (Array.isArray(value)) {
    return value.map(item => read(item, items));
  }
  return isObject(value) && isObject(properties)
    ? Object.fromEntries(
        Object.entries(value).map(([name, inner]) => [
          name,
          read(inner, properties[name])
        ])
      )
    : value;
}

function takesJson({ description }: Schema): boolean {
  return typeof description === 'string' && description.endsWith(AS_JSON);
}

function narrowed(schema: Schema): Schema {
  const { description, items, properties, required } = schema;
  const values = listOf(schema.enum);
  const named =
    values.length > 0 && values.every(value => typeof value === 'string');
  const types = [schema.type ?? (named ? 'string' : properties ? 'object' : [])]
    .flat()
    .filter(type => type !== 'null');
  if (types.length > 1) {
    return { anyOf: types.map(type => narrowed({ ...schema, type })) };
  }
  const [type] = types;
  const options = listOf(schema.anyOf).filter(
    option => isObject(option) && option.type !== 'null'
  );
  // Gemini fills an object that lists no properties with nothing, or refuses it.
  const isOpen =
    (type ?? 'object') === 'object' &&
    options.length === 0 &&
    Object.keys(properties ?? {}).length === 0;
  if (isOpen && schema.type !== 'null') {
    return {
      type: 'string',
      description: [description, AS_JSON].filter(Boolean).join(' ')
    };
  }
  return {
    type: type ?? schema.type,
    description,
    ...(named && { enum: values }),
    ...(options.length > 0 && { anyOf: options }),
    ...(type === 'array' && { items }),
    ...(type === 'object' && { properties, required })
  };
}
