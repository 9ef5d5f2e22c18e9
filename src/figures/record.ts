import * as z from 'zod/mini';

const citation = z.object({
  /** The figure as the Markdown states it. */
  figure: z.string(),
  /** How well the words around it agreed with those in the output. */
  fit: z.number(),
  sources: z.array(
    z.object({
      cell: z.string(),
      /** A fingerprint of that cell's code, since ids do not last before nbformat 4.5. */
      code: z.string(),
      place: z.string(),
      negative: z.boolean(),
      /** Whether the figure was this very count, so that "140" does not stand for 143. */
      exact: z.boolean()
    })
  )
});
/** Where a figure stood in the outputs. It holds no text of theirs. */
export type Citation = z.infer<typeof citation>;
export type Source = Citation['sources'][number];

const record = z.object({ version: z.literal(1), figures: z.array(citation) });
export type FigureRecord = z.infer<typeof record>;

export function citationsIn(stored: unknown): Citation[] {
  return stored ? (record.safeParse(stored).data?.figures ?? []) : [];
}

export function recordOf(figures: Citation[]): FigureRecord | undefined {
  return figures.length > 0 ? { version: 1, figures } : undefined;
}
