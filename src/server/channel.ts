import { Translation } from '../base/translation';
import { Channel, incoming, Incoming } from '../mcp/frames';

/** The page's end of a channel to a process or a remote server. */
export function channelOn(
  socket: WebSocket,
  receive: (frame: Incoming) => void,
  trans: Translation
): Channel {
  const opened = new Promise(resolve => (socket.onopen = resolve));
  socket.onmessage = ({ data }: MessageEvent<string>) =>
    receive(incoming.parse(JSON.parse(data)));
  socket.onclose = () =>
    receive({
      type: 'closed',
      reason: trans.__('The connection to the Jupyter server was lost.')
    });
  return {
    send: frame => void opened.then(() => socket.send(JSON.stringify(frame))),
    close() {
      socket.onmessage = socket.onclose = null;
      socket.close();
    }
  };
}
