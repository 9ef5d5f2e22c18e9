import { Protocol } from '../model/profile';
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

export const protocols: Record<Protocol, ToolProtocol> = {
  native,
  xml,
  blocks: xml
};
