// The reference server over HTTP, on a loopback port that it prints. By itself it listens everywhere.
import { Server } from 'node:net';
import process from 'node:process';

const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, '127.0.0.1', () =>
    process.stderr.write(`port ${this.address().port}\n`)
  );
};
await import('@modelcontextprotocol/server-everything/dist/transports/streamableHttp.js');
