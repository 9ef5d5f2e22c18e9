import { z } from 'zod';

const multiline = z.union([
  z.string(),
  z.array(z.string()).transform(lines => lines.join(''))
]);

const output = z.discriminatedUnion('output_type', [
  z.object({
    output_type: z.literal('stream'),
    name: z.string().catch('stdout'),
    text: multiline
  }),
  z.object({
    output_type: z.enum(['display_data', 'execute_result']),
    data: z.record(z.string(), z.unknown())
  }),
  z.object({
    output_type: z.literal('error'),
    ename: z.string().catch('Error'),
    evalue: z.string().catch(''),
    traceback: z.array(z.string()).catch([])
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
