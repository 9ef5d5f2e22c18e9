import { english } from '../../base/translation';
import { ServerLeases } from '../leases';

test('a server of another version is named as the cause, and not waited for', async () => {
  const socket = { readyState: 0, OPEN: 1, onmessage: undefined };
  const leases = new ServerLeases({ socket: () => socket }, 'page', english);
  const taking = leases.take('a.ipynb', 'drive');
  socket.onmessage({ data: JSON.stringify({ n: 1, claims: [] }) });
  await expect(taking).rejects.toThrow('another version of Sidecell');
});
