import * as z from 'zod/mini';
import { Values } from './chart';

const STRING_OR_BRACKET = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]/g;

/** By Plotly's name for a type of number, and by NumPy's, which Bokeh uses. */
const ARRAYS: [string[], new (bytes: ArrayBuffer) => Values][] = [
  [['f8', 'float64'], Float64Array],
  [['f4', 'float32'], Float32Array],
  [['i4', 'int32'], Int32Array],
  [['u4', 'uint32'], Uint32Array],
  [['i2', 'int16'], Int16Array],
  [['u2', 'uint16'], Uint16Array],
  [['i1', 'int8'], Int8Array],
  [['u1', 'u1c', 'uint8', 'bool'], Uint8Array]
];

export function fromBase64(text: string): Uint8Array {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  // `Uint8Array.from` takes ten times as long.
  for (let at = 0; at < bytes.length; at++) {
    bytes[at] = characters.charCodeAt(at);
  }
  return bytes;
}

export function numbersIn(bytes: Uint8Array, type: string): Values | undefined {
  const TypedArray = ARRAYS.find(([names]) => names.includes(type))?.[1];
  return TypedArray && new TypedArray(bytes.slice().buffer);
}

/** The JSON objects and arrays that follow a marker in a script, which is never run. */
export function* jsonAfter(marker: RegExp, script: string): Generator<unknown> {
  const found = marker.exec(script);
  const rest = found ? script.slice(found.index + found[0].length) : '';
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of rest.matchAll(STRING_OR_BRACKET)) {
    if ((token === '{' || token === '[') && depth++ === 0) {
      start = index;
    } else if ((token === '}' || token === ']') && --depth === 0) {
      yield JSON.parse(rest.slice(start, index + 1));
    }
  }
}

/** A part of a chart that may be absent, or in a form that is not read. */
export function maybe<T>(
  schema: z.ZodMiniType<T>
): z.ZodMiniType<T | undefined, unknown> {
  return z.catch(z.optional(schema), undefined);
}

const lines = z.pipe(
  z.union([z.string(), z.array(z.string())]),
  z.transform(text => [text].flat().join(' '))
);

/** A title, as text or as an object with text. */
export const title = maybe(
  z.union([
    lines,
    z.pipe(
      z.object({ text: lines }),
      z.transform(({ text }) => text)
    )
  ])
);
