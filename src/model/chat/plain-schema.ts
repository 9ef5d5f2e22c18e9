import { isObject } from '../../base/json';
import { listOf, rewriteSchema, Schema } from '../schema';

/** A tool's parameters in the few keywords that Gemini knows. */
export function plainSchema(root: Schema): Schema {
  return narrowed(rewriteSchema(root, narrowed).schema);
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
    option => isObject(option) && (option.type ?? option.anyOf)
  );
  return {
    type,
    description,
    ...(named && { enum: values }),
    ...(options.length > 0 && { anyOf: options }),
    ...(type === 'array' && { items }),
    ...(type === 'object' && { properties, required })
  };
}
