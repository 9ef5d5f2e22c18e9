import { z } from 'zod';
import { ToolCall } from '../../task/message';
import { Tool } from '../../tools/tool';
import { messageOf, Refusal } from '../../base/errors';

const object = z.record(z.string(), z.unknown());

/** A call's arguments as its tool takes them. Throws a `Refusal` that says how to mend them. */
export function argumentsOf(
  call: ToolCall,
  { name, schema, parameters }: Tool
): Record<string, unknown> {
  if (parameters) {
    return decode(call.arguments, `Send them as ${name} describes them.`);
  }
  const fields: Record<string, z.ZodType | undefined> = schema.shape;
  const usage = `${name} takes: ${Object.entries(fields)
    .map(([key, field]) =>
      field?.safeParse(undefined).success ? `${key}?` : key
    )
    .join(', ')}.`;
  // Models write null for an argument that they mean to leave out.
  const given = Object.entries(decode(call.arguments, usage)).filter(
    ([, value]) => value !== null
  );
  const unknown = given.filter(([key]) => !Object.hasOwn(fields, key));
  if (unknown.length > 0) {
    throw new Refusal(
      `Unknown argument: ${unknown.map(([key]) => key).join(', ')}. ${usage}`
    );
  }
  const parsed = schema.safeParse(
    Object.fromEntries(
      given.map(([key, value]) => [key, mended(value, fields[key])])
    )
  );
  if (!parsed.success) {
    const faults = parsed.error.issues.map(({ path, message }) =>
      [path.join('.'), message].filter(Boolean).join(': ')
    );
    throw new Refusal(`Invalid arguments. ${faults.join('; ')}. ${usage}`);
  }
  return parsed.data;
}

function decode(json: string, usage: string): Record<string, unknown> {
  try {
    return object.parse(JSON.parse(json.trim() || '{}'));
  } catch (error) {
    const cause = error instanceof SyntaxError ? ` (${messageOf(error)})` : '';
    throw new Refusal(`The arguments are not a JSON object${cause}. ${usage}`);
  }
}

/** Mends a slip with only one reading: JSON inside a string, a number for an id, one item for a list. */
function mended(value: unknown, field: z.ZodType | undefined): unknown {
  const readings = [value];
  if (typeof value === 'number') {
    readings.push(String(value), [String(value)]);
  } else if (typeof value === 'string') {
    try {
      readings.push(JSON.parse(value));
    } catch {
      // It is plain text.
    }
    readings.push([value]);
  }
  return readings.find(reading => field?.safeParse(reading).success) ?? value;
}
