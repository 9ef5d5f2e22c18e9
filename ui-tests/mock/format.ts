import { ChatRequest, checkRequest, Limits } from './check';
import { chatStream, Reply, Stream } from './reply';

/** A wire format, from the server's side. */
export interface Format {
  /** The reasons to refuse a request, and the request in Chat Completions' terms. */
  read(sent: unknown, limits: Limits): { faults: string[]; body?: ChatRequest };
  stream(reply: Reply, promptTokens: number, sent: unknown): Stream;
}

export const chat: Format = {
  read: (sent, limits) => ({
    faults: checkRequest(sent, limits),
    body: sent as ChatRequest
  }),
  stream: chatStream
};
