import { z } from 'zod';

export const fetched = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('page'),
    /** After any redirects within the site. */
    url: z.string(),
    html: z.boolean(),
    text: z.string(),
    /** False if the download was ended at the size limit. */
    complete: z.boolean()
  }),
  /** A redirect to another site, which has not been followed. */
  z.object({ kind: z.literal('redirect'), url: z.string() })
]);
export type Fetched = z.infer<typeof fetched>;

export interface Web {
  /** Throws a `Refusal` for an address that is not public, and for anything but text. */
  fetch(url: string, signal: AbortSignal): Promise<Fetched>;
}
