import {
  deserializeMessage,
  StreamableHTTPClientTransport,
  Transport
} from '@modelcontextprotocol/client';
import { Incoming, Channel } from './frames';
import { ServerEntry } from './listing';
import { Tunnel } from './tunnel';

/** The client wants an address, but only the companion knows the real one. */
const PLACEHOLDER_URL = new URL('https://server.invalid/');
const EXCERPT = 300;

export interface Events {
  log: (lines: string[]) => void;
  /** Called with its `WWW-Authenticate` when the server wants the user to sign in. */
  challenged: (challenge: string) => void;
  /** Called when the process has ended or the connection is broken. */
  lost: (reason: string) => void;
}

/** The official client's transport for a server, on a channel to the companion. */
export function transportFor(
  { transport: kind }: ServerEntry,
  openChannel: (receive: (frame: Incoming) => void) => Channel,
  events: Events
): { transport: Transport; close: () => void } {
  const tunnel = new Tunnel(frame => channel.send(frame));
  const channel = openChannel(frame => {
    if (frame.type === 'message') {
      deliver(frame.text, transport, events);
    } else if (frame.type === 'log') {
      events.log(frame.lines);
    } else if (frame.type === 'closed') {
      events.lost(frame.reason);
    } else {
      const challenge =
        frame.type === 'response'
          ? frame.headers['www-authenticate']
          : undefined;
      if (challenge !== undefined) {
        events.challenged(challenge);
      }
      tunnel.receive(frame);
    }
  });
  const transport: Transport =
    kind === 'http'
      ? new StreamableHTTPClientTransport(PLACEHOLDER_URL, {
          fetch: tunnel.fetch
        })
      : {
          start: async () => {},
          send: async message => channel.send({ type: 'message', message }),
          close: async () => transport.onclose?.()
        };
  const close = (): void => {
    void transport.close();
    channel.close();
  };
  return { transport, close };
}

function deliver(text: string, transport: Transport, { log }: Events): void {
  let message;
  try {
    message = deserializeMessage(text);
  } catch {
    log([text.slice(0, EXCERPT).trimEnd()]);
    return;
  }
  transport.onmessage?.(message);
}
