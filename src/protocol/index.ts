import { Protocol } from '../model/profile';
import { decodeBlocks } from './blocks/decode';
import { encodeAsBlocks } from './blocks/history';
import { SHOWN_ONLY } from './blocks/placement';
import { ToolProtocol } from './protocol';
import { catalogue } from './xml/catalogue';
import { decode } from './xml/decode';
import { encodeHistory } from './xml/history';

const native: ToolProtocol = {
  catalogue: () => '',
  // Some providers refuse calls in the history of a request that offers no tools.
  encode: request => (request.tools.length > 0 ? request : xml.encode(request)),
  decode: events => events
};

const xml: ToolProtocol = {
  catalogue,
  encode: ({ system, messages, tools }) => ({
    system,
    messages: encodeHistory(messages, tools),
    tools: []
  }),
  decode
};

/** For small models, which write a fenced block far more reliably than a call. */
function blocks(language: string): ToolProtocol {
  return {
    catalogue: () => '',
    encode: request => ({
      ...request,
      messages: encodeAsBlocks(request.messages, language),
      tools: []
    }),
    decode: (events, _, placement = SHOWN_ONLY) =>
      decodeBlocks(events, language, placement)
  };
}

/** `language` is the kernel's. */
export function protocolNamed(name: Protocol, language: string): ToolProtocol {
  return name === 'blocks' ? blocks(language) : { native, xml }[name];
}
