import * as z from 'zod/mini';

const multiline = z.union([
  z.string(),
  z.pipe(
    z.array(z.string()),
    z.transform(lines => lines.join(''))
  )
]);

const output = z.discriminatedUnion('output_type', [
  z.object({
    output_type: z.literal('stream'),
    name: z.catch(z.string(), 'stdout'),
    text: multiline
  }),
  z.object({
    output_type: z.enum(['display_data', 'execute_result']),
    data: z.record(z.string(), z.unknown())
  }),
  z.object({
    output_type: z.literal('error'),
    ename: z.catch(z.string(), 'Error'),
    evalue: z.catch(z.string(), ''),
    traceback: z.catch(z.array(z.string()), [])
  })
]);

/** One of a cell's outputs, in nbformat's own shape. */
export type Output = z.infer<typeof output>;

/** The well-formed outputs among those of a file or a kernel. */
export function parseOutputs(values: readonly unknown[]): Output[] {
  return values.flatMap(value => output.safeParse(value).data ?? []);
}

/** The text of a MIME bundle's entry, which nbformat may split into lines. */
export function textOf(value: unknown): string | undefined {
  return multiline.safeParse(value).data;
}

export interface Image {
  mimeType: string;
  base64: string;
}

/** What the page has made of a chart. Undefined where that cannot be told, as in a hidden tab. */
export type Drawing = Image | { fault: string } | undefined;
