import { Anthropic } from '@anthropic-ai/sdk';
import { Wire } from '../wire';
import { MessagesBody, messagesBody, prefixOf } from './body';
import { MessagesEvent, messagesEvent, MessagesReply } from './reply';

/** Anthropic's Messages, the only way to its prompt caching and thinking. */
export const messages: Wire<MessagesBody, MessagesEvent> = {
  event: messagesEvent,
  body: messagesBody,
  async open(body, options, signal) {
    const client = new Anthropic({
      ...options,
      // The SDK would give up after five minutes, whatever the profile says.
      streamIdleTimeout: null,
      openTelemetry: false
    });
    // A profile's URL has the `/v1` that the SDK would add.
    const path = '/messages';
    return client.messages.create(body, { signal, path }).withResponse();
  },
  reply: (usedIds, body) => new MessagesReply(usedIds, prefixOf(body))
};
