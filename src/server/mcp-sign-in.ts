import { z } from 'zod';
import { untilAborted } from '../base/abort';
import type { Attempt } from '../mcp/sign-in';
import { Companion } from './companion';

const POLL_MS = 1000;

const begun = z.object({
  state: z.string(),
  url: z.string(),
  clientId: z.string(),
  scope: z.string()
});

const relayed = z.object({
  status: z.number(),
  headers: z.record(z.string(), z.string()),
  body: z.unknown()
});

const callback = z.record(z.string(), z.string()).nullable();

/** Begins an attempt to sign in to the server at `address`. */
export async function beginAttempt(
  companion: Companion,
  address: object,
  signal: AbortSignal
): Promise<Attempt> {
  const post = { method: 'POST', signal } as const;
  const facts = await companion.json(begun, 'mcp/sign-in', {
    ...post,
    body: address
  });
  const route = `mcp/sign-in/${facts.state}`;
  return {
    ...facts,
    redirectUrl: companion.url('mcp/callback'),
    async fetch(url, init) {
      const body = { url: String(url), ...fieldsFor(init?.body) };
      const answer = await companion.json(relayed, route, { ...post, body });
      return Response.json(answer.body, answer);
    },
    async callback() {
      for (;;) {
        const query = await companion.json(callback, route, { signal });
        if (query) {
          return query;
        }
        const pause = new Promise(resolve => setTimeout(resolve, POLL_MS));
        await untilAborted(pause, signal);
      }
    }
  };
}

/** A request for tokens has a form, and one to register has JSON. */
function fieldsFor(body: RequestInit['body']): object {
  if (body instanceof URLSearchParams) {
    return { form: body.toString() };
  }
  return typeof body === 'string'
    ? { client: JSON.parse(body) as unknown }
    : {};
}
