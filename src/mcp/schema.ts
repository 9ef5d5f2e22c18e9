import { rewriteSchema, Schema } from '../model/schema';
import { oneLine } from './text';

const ARGUMENT_NAME = /^[\w.-]{1,64}$/;
const LONGEST_DESCRIPTION = 500;

/**
 * A server's schema as the parameters of a tool, or undefined if it cannot be written that way.
 * It may allow more than the original, which the server still enforces.
 */
export function portableSchema(root: Schema): Schema | undefined {
  const { schema, whole } = rewriteSchema(root, withShortDescription);
  const { properties = {}, required, anyOf } = schema;
  const names = Object.keys(properties as Schema);
  return whole && !anyOf && names.every(name => ARGUMENT_NAME.test(name))
    ? { type: 'object', properties, ...(!!required && { required }) }
    : undefined;
}

function withShortDescription(schema: Schema): Schema {
  const { description } = schema;
  return typeof description === 'string'
    ? { ...schema, description: oneLine(description, LONGEST_DESCRIPTION) }
    : schema;
}
