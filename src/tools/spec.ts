import { z } from 'zod';
import { ToolSpec } from '../model/model';
import { Tool } from './tool';

/** Keywords that cost tokens and tell a model nothing, or that some providers refuse. */
const NOISE = [
  '$schema',
  'additionalProperties',
  'default',
  'maximum',
  'minimum',
  'minItems',
  'minLength',
  'pattern',
  'propertyNames'
];

const written = new WeakMap<z.ZodObject, ToolSpec['parameters']>();

/** A tool as each protocol presents it. */
export function specOf(tool: Tool): ToolSpec {
  const { name, description, parameters = parametersOf(tool.schema) } = tool;
  return { name, description, parameters };
}

/** Kept, because each step needs every tool's several times. */
function parametersOf(schema: z.ZodObject): ToolSpec['parameters'] {
  const parameters = written.get(schema) ?? {
    ...z.toJSONSchema(schema, {
      io: 'input',
      override: ({ jsonSchema }) => NOISE.forEach(key => delete jsonSchema[key])
    })
  };
  delete parameters.$schema;
  written.set(schema, parameters);
  return parameters;
}
