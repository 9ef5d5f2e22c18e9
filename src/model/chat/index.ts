import { OpenAI } from 'openai';
import { Wire } from '../wire';
import { ChatBody, chatBody } from './body';
import { Chunk, chunk } from './chunk';
import { ChatReply } from './reply';

/** OpenAI's Chat Completions, which nearly every server speaks. */
export const chat: Wire<ChatBody, Chunk> = {
  event: chunk,
  body: chatBody,
  async open(body, options, signal) {
    const { completions } = new OpenAI(options).chat;
    return completions.create(body, { signal }).withResponse();
  },
  reply: usedIds => new ChatReply(usedIds)
};
