import { isObject } from '../../base/json';

type Schema = Record<string, unknown>;

/** A schema that refers to itself is cut off at this many references. */
const DEEPEST = 3;

/** A JSON Schema in the few keywords that Gemini knows. It may allow more than the original. */
export function plainSchema(root: Schema): Schema {
  const plain = (given: unknown, depth: number): Schema => {
    const { $ref, allOf, ...schema } = isObject(given) ? given : {};
    if (typeof $ref === 'string') {
      const target = depth < DEEPEST ? follow(root, $ref) : { type: 'object' };
      return plain({ ...target, ...schema }, depth + 1);
    }
    if (Array.isArray(allOf)) {
      return plain(allOf.filter(isObject).reduce(merge, schema), depth);
    }
    return keywordsOf(schema, inner => plain(inner, depth));
  };
  return plain(root, 0);
}

function keywordsOf(schema: Schema, plain: (inner: unknown) => Schema): Schema {
  const { description, items, properties, required } = schema;
  const values: unknown = 'const' in schema ? [schema.const] : schema.enum;
  const named =
    Array.isArray(values) && values.every(value => typeof value === 'string');
  const types = [schema.type ?? (named ? 'string' : [])]
    .flat()
    .filter(type => type !== 'null');
  const options = [schema.anyOf ?? schema.oneOf ?? []]
    .flat()
    .filter(option => !isObject(option) || option.type !== 'null');
  if (types.length > 1) {
    return { anyOf: types.map(type => plain({ ...schema, type })) };
  }
  const [type] = types;
  const entries = Object.entries(isObject(properties) ? properties : {});
  return {
    type,
    description,
    ...(named && { enum: values }),
    ...(options.length > 0 && { anyOf: options.map(plain) }),
    ...(type === 'array' && {
      items: isObject(items) ? plain(items) : { type: 'string' }
    }),
    ...(type === 'object' && {
      properties: Object.fromEntries(
        entries.map(([name, inner]) => [name, plain(inner)])
      ),
      required: Array.isArray(required)
        ? required.filter(name => entries.some(([known]) => known === name))
        : undefined
    })
  };
}

function follow(root: Schema, reference: string): Schema {
  const target = reference
    .split('/')
    .slice(1)
    .reduce<unknown>((node, key) => isObject(node) && node[key], root);
  return isObject(target) ? target : {};
}

function merge(first: Schema, second: Schema): Schema {
  const both = [first, second];
  return {
    ...first,
    ...second,
    properties: Object.assign({}, ...both.map(each => each.properties)),
    required: both.flatMap(each => each.required ?? [])
  };
}
