import { z } from 'zod';
import { ToolCall, Usage } from '../task/message';
import { ModelEvent, ModelRequest, Sampling } from './model';
import { Profile } from './profile';
import { Quirks } from './quirks';

/** One API's way to write a request and to stream a reply. All else is the same for every API. */
export interface Wire<Body = unknown, Event = unknown> {
  readonly event: z.ZodType<Event>;
  body(request: ModelRequest, target: Target): Body;
  /** Sends a body through the API's own SDK, where it needs one. */
  open(
    body: Body,
    options: SdkOptions,
    signal: AbortSignal
  ): Promise<{ data: AsyncIterable<unknown>; response: Response }>;
  /** `usedIds` are those of the history's calls. */
  reply(usedIds: Set<string>, body: Body): WireReply<Event>;
}

/** Whom a body is written for. */
export interface Target {
  profile: Profile;
  quirks: Quirks;
  contextWindow: number;
  sampling: Sampling | undefined;
}

/** What both vendors' SDKs take. */
export interface SdkOptions {
  baseURL: string;
  apiKey: string;
  defaultHeaders: Record<string, null>;
  dangerouslyAllowBrowser: boolean;
  logLevel: 'off';
  maxRetries: number;
  timeout: number;
  fetch: typeof fetch;
}

/** Why a reply ended: by itself, at the output limit, at the window's end, by a filter, by a fault, at a call that the server could not parse. */
export type Ending =
  'whole' | 'cut' | 'full' | 'filtered' | 'broken' | 'malformed';

/** Tokens written to a cache have a price of their own. */
export type Counts = Usage & { cacheWritten?: number };

/** One reply, as its events arrive. */
export interface WireReply<Event = unknown> {
  readonly ending: Ending | undefined;
  readonly usage: Counts | undefined;
  /** Throws an `EndpointError` for an event that reports one. */
  push(event: Event): Iterable<ModelEvent>;
  /** Text that was held back. */
  flush?(): Iterable<ModelEvent>;
  /** `replay` is what the endpoint wants back with this reply. */
  finish(): { calls: ToolCall[]; replay?: unknown };
}
