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

/** A tool as both protocols present it. */
export function specOf({ name, description, schema }: Tool): ToolSpec {
  const parameters = z.toJSONSchema(schema, {
    io: 'input',
    override: ({ jsonSchema }) => NOISE.forEach(key => delete jsonSchema[key])
  });
  delete parameters.$schema;
  return { name, description, parameters: { ...parameters } };
}
