import { z } from 'zod';
import { isObject, parseJson } from '../base/json';

/** Models write null for an entry that they mean to leave out. */
export function withoutNulls(value: unknown): unknown {
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).filter(([, it]) => it !== null))
    : value;
}

/**
 * A structured argument that the model is offered as JSON text, and may also send as it is.
 * Its properties would take too much of every prompt, and Gemini sends `{}` for an object without any.
 */
export function jsonArgument<T>(schema: z.ZodType<T>): z.ZodType<T> {
  const parsed = z
    .string()
    .transform(parseJson)
    .refine((value): boolean => value !== undefined, {
      error: 'must be JSON, with double quotes',
      abort: true
    });
  return z.preprocess(
    value => (typeof value === 'string' ? value : JSON.stringify(value)),
    parsed.pipe(schema)
  );
}
