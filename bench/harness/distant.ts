/** Puts the scripted model behind TLS and a delay, as a hosted one is. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import * as net from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as tls from 'node:tls';

/** For a round trip, in ms. */
export const DELAY = 50;

export class DistantEndpoint {
  /** When each handshake ended, in ms since 1970. */
  readonly handshakes: number[] = [];
  url = '';
  private readonly folder = mkdtempSync(join(tmpdir(), 'sidecell-tls-'));
  readonly certificate = join(this.folder, 'certificate.pem');
  private readonly servers: net.Server[] = [];

  static async before(modelUrl: string): Promise<DistantEndpoint> {
    const endpoint = new DistantEndpoint();
    const secure = await endpoint.listen(
      tls.createServer(endpoint.credentials(), socket => {
        endpoint.handshakes.push(Date.now());
        forward(socket, Number(new URL(modelUrl).port), 0);
      })
    );
    const port = await endpoint.listen(
      net.createServer(socket => forward(socket, secure, DELAY / 2))
    );
    endpoint.url = `https://127.0.0.1:${port}/v1`;
    return endpoint;
  }

  close(): void {
    this.servers.forEach(server => server.close());
    rmSync(this.folder, { recursive: true });
  }

  private credentials(): tls.TlsOptions {
    const key = join(this.folder, 'key.pem');
    const request =
      'req -x509 -newkey rsa:2048 -nodes -subj /CN=bench -addext subjectAltName=IP:127.0.0.1';
    const files = ['-keyout', key, '-out', this.certificate];
    execFileSync('openssl', [...request.split(' '), ...files], {
      stdio: 'pipe'
    });
    return { key: readFileSync(key), cert: readFileSync(this.certificate) };
  }

  private async listen(server: net.Server): Promise<number> {
    this.servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return (server.address() as net.AddressInfo).port;
  }
}

function forward(socket: net.Socket, port: number, delay: number): void {
  const other = net.connect(port, '127.0.0.1');
  for (const [from, to] of [
    [socket, other],
    [other, socket]
  ]) {
    from.setNoDelay();
    from.on('data', data => setTimeout(() => to.write(data), delay));
    from.on('close', () => setTimeout(() => to.end(), delay));
    from.on('error', () => to.destroy());
  }
}
