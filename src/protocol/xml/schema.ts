import { z } from 'zod';
import { ToolSpec } from '../../model/model';

/** The part of JSON Schema that says how an argument is written and described. */
export interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

const schema: z.ZodType<Schema> = z.lazy(() =>
  z
    .object({
      type: z.union([z.string(), z.array(z.string())]),
      description: z.string(),
      enum: z.array(z.unknown()),
      const: z.unknown(),
      anyOf: z.array(schema),
      oneOf: z.array(schema),
      items: schema,
      properties: z.record(z.string(), schema),
      required: z.array(z.string())
    })
    .partial()
    .catch({})
);

export function schemaOf(tool: ToolSpec): Schema {
  return schema.parse(tool.parameters);
}

/** The schemas of a tool's arguments, by name. */
export type Arguments = ReadonlyMap<string, Schema>;

export function argumentsByTool(tools: ToolSpec[]): Map<string, Arguments> {
  return new Map(
    tools.map(tool => [
      tool.name,
      new Map(Object.entries(schemaOf(tool).properties ?? {}))
    ])
  );
}

export function literalsOf(schema: Schema): unknown[] | undefined {
  return schema.const === undefined ? schema.enum : [schema.const];
}

/** The JSON types that a schema allows. Empty if it allows any. */
export function typesOf(schema: Schema): string[] {
  const types =
    (schema.anyOf ?? schema.oneOf)?.flatMap(typesOf) ??
    [schema.type ?? literalsOf(schema)?.map(jsonTypeOf) ?? []].flat();
  return types.map(type => (type === 'integer' ? 'number' : type));
}

export function jsonTypeOf(value: unknown): string {
  if (value === null) {
    return 'null';
  }
  return Array.isArray(value) ? 'array' : typeof value;
}
