import { isObject } from '../base/json';
import { wellFormed } from './text';

export type Schema = Record<string, unknown>;

const TYPES = 'string number integer boolean object array null'.split(' ');
const BOUNDS = ['minimum', 'maximum'];
/** Beyond these limits anything is allowed, which ends the expansion of recursive schemas. */
const DEEPEST = 8;
const MOST_NODES = 500;

export interface Rewritten {
  schema: Schema;
  /** False if the schema was too large, so that parts of it are left open. */
  whole: boolean;
}

/**
 * Rewrites a JSON Schema with references expanded, and with only the keywords that most providers
 * accept. The result may allow more than the original. `adapt` has the last word on each schema
 * below the root, from the inside out.
 */
export function rewriteSchema(
  root: Schema,
  adapt: (schema: Schema) => Schema
): Rewritten {
  let nodes = 0;
  const rewrite = (given: unknown, depth: number): Schema => {
    if (!isObject(given) || depth > DEEPEST || ++nodes > MOST_NODES) {
      return {};
    }
    const part = (schema: unknown): Schema => rewrite(schema, depth + 1);
    const { $ref, allOf } = given;
    const parts = [
      ...(typeof $ref === 'string' ? [follow(root, $ref)] : []),
      ...listOf(allOf)
    ];
    const own = keywordsOf(given, schema =>
      adapt(dropUnknownRequired(part(schema)))
    );
    return [...parts.map(part), own].reduce(merge);
  };
  const schema = dropUnknownRequired(rewrite(root, 0));
  return { schema, whole: nodes <= MOST_NODES };
}

/** Some providers refuse a schema that requires what it does not describe. */
function dropUnknownRequired({ required, ...schema }: Schema): Schema {
  const names = Object.keys(
    isObject(schema.properties) ? schema.properties : {}
  );
  const needed = names.filter(name => listOf(required).includes(name));
  return needed.length > 0 ? { ...schema, required: needed } : schema;
}

function keywordsOf(given: Schema, inner: (schema: unknown) => Schema): Schema {
  const { description, properties, additionalProperties: others } = given;
  const types = TYPES.filter(type => [given.type].flat().includes(type));
  const values = 'const' in given ? [given.const] : listOf(given.enum);
  const options = listOf(given.anyOf ?? given.oneOf);
  const entries = Object.entries(isObject(properties) ? properties : {}).filter(
    ([name]) => isPlainText(name)
  );
  const bounds = BOUNDS.filter(key => isUsefulBound(given[key]));
  return {
    ...(types.length > 0 && { type: types.length > 1 ? types : types[0] }),
    ...(typeof description === 'string' && {
      description
    }),
    ...(values.length > 0 &&
      values.every(isLiteral) && { enum: [...new Set(values)] }),
    ...(isLiteral(given.default) && { default: given.default }),
    ...Object.fromEntries(bounds.map(key => [key, given[key]])),
    ...(options.length > 0 && { anyOf: options.map(inner) }),
    ...(types.includes('array') && { items: inner(given.items) }),
    ...((types.includes('object') || entries.length > 0) && {
      properties: Object.fromEntries(
        entries.map(([name, schema]) => [name, inner(schema)])
      )
    }),
    ...(isObject(others) && { additionalProperties: inner(others) }),
    required: given.required
  };
}

function merge(first: Schema, second: Schema): Schema {
  return {
    ...first,
    ...second,
    ...(isObject(first.properties) &&
      isObject(second.properties) && {
        properties: { ...first.properties, ...second.properties }
      }),
    required: [first, second].flatMap(it => listOf(it.required))
  };
}

/** Resolves a `$ref` within the schema. Other documents are not fetched, and allow anything. */
function follow(root: Schema, reference: string): unknown {
  const [document, ...path] = reference.split('/');
  return path.reduce<unknown>(
    (node, key) => isObject(node) && node[key],
    document === '#' && root
  );
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Schema generators give every integer the bounds of its type, which would only waste tokens. */
function isUsefulBound(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) < 2 ** 31 - 1;
}

function isPlainText(value: unknown): boolean {
  return typeof value === 'string' && wellFormed(value) === value;
}

function isLiteral(value: unknown): boolean {
  return isPlainText(value) || ['number', 'boolean'].includes(typeof value);
}
