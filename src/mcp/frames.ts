import { z } from 'zod';
import { ServerEntry } from './listing';

const id = z.number();

/** What the companion sends: a process's messages and log, or an HTTP server's responses. */
export const incoming = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), text: z.string() }),
  z.object({ type: z.literal('log'), lines: z.array(z.string()) }),
  z.object({
    type: z.literal('response'),
    id,
    status: z.number(),
    headers: z.record(z.string(), z.string())
  }),
  z.object({ type: z.literal('body'), id, text: z.string() }),
  z.object({ type: z.literal('end'), id, fault: z.string().nullable() }),
  z.object({ type: z.literal('closed'), reason: z.string() })
]);
export type Incoming = z.infer<typeof incoming>;

export type Outgoing =
  | { type: 'message'; message: unknown }
  | {
      type: 'request';
      id: number;
      method: string;
      headers: Record<string, string>;
      body?: string;
    }
  | { type: 'abort'; id: number };

/** A connection to one server, through the companion. Closing it ends the server's process. */
export interface Channel {
  send(frame: Outgoing): void;
  close(): void;
}

/** Opens a channel. If it breaks, `receive` gets a `closed` frame. */
export type OpenChannel = (
  notebook: string,
  server: ServerEntry,
  receive: (frame: Incoming) => void
) => Channel;
