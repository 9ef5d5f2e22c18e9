import { OpenAI } from 'openai';
import { Wire } from '../wire';
import { ResponsesBody, responsesBody } from './body';
import { ResponsesEvent, responsesEvent, ResponsesReply } from './reply';

/** OpenAI's Responses, which its current models need for reasoning with tools. */
export const responses: Wire<ResponsesBody, ResponsesEvent> = {
  event: responsesEvent,
  body: responsesBody,
  async open(body, options, signal) {
    const client = new OpenAI(options);
    return client.responses.create(body, { signal }).withResponse();
  },
  reply: usedIds => new ResponsesReply(usedIds)
};
