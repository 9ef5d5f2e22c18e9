import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

type Answer = [status: number, body: unknown, headers?: Record<string, string>];

const CLIENT = { client_id: 'app', client_secret: `secret-${randomUUID()}` };
const BASIC = { token_endpoint_auth_method: 'client_secret_basic' };
const CONSENT =
  '<form method="post"><button name="allow" value="1">Allow</button><button>Deny</button></form>';

/** An MCP server on loopback with its authorization server. Its one tool repeats the access token. */
export class MockOAuthServer {
  /** Every secret that it has handed out. */
  readonly secrets = [CLIENT.client_secret];
  accessToken: string | undefined;
  refreshToken: string | undefined;
  private request = new URLSearchParams();
  private readonly http = createServer((...args) => void this.serve(...args));

  static async start(): Promise<MockOAuthServer> {
    const mock = new MockOAuthServer();
    await once(mock.http.listen(0, '127.0.0.1'), 'listening');
    return mock;
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}/mcp`;
  }

  close(): void {
    this.http.close().closeAllConnections();
  }

  private get port(): number {
    return (this.http.address() as AddressInfo).port;
  }

  /** Another site than Jupyter's, as far as the browser's cookies go. */
  private get issuer(): string {
    return `http://localhost:${this.port}`;
  }

  private async serve(
    request: IncomingMessage,
    response: ServerResponse
  ): Promise<void> {
    const [status, body, headers] = this.answer(request, await text(request));
    const isPage = typeof body === 'string';
    const type = isPage ? 'text/html' : 'application/json';
    response.writeHead(status, { 'Content-Type': type, ...headers });
    response.end(isPage ? body : JSON.stringify(body));
  }

  private answer(request: IncomingMessage, body: string): Answer {
    const { issuer } = this;
    const { pathname, searchParams } = new URL(request.url!, issuer);
    switch (`${request.method} ${pathname}`) {
      case 'GET /about':
        return [200, { resource: this.url, authorization_servers: [issuer] }];
      case 'GET /.well-known/oauth-authorization-server':
        return [200, this.metadata()];
      case 'POST /register':
        return [201, { ...JSON.parse(body), ...CLIENT, ...BASIC }];
      case 'GET /authorize':
        return [200, CONSENT];
      case 'POST /authorize':
        return this.consent(searchParams, body.includes('allow'));
      case 'POST /token':
        return this.issue(request, new URLSearchParams(body));
      case 'POST /mcp':
        return this.speak(request, JSON.parse(body));
      default:
        return [pathname === '/mcp' ? 405 : 404, {}];
    }
  }

  private metadata(): object {
    const { issuer } = this;
    return {
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      registration_endpoint: `${issuer}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      authorization_response_iss_parameter_supported: true
    };
  }

  private consent(request: URLSearchParams, allowed: boolean): Answer {
    this.request = request;
    const query = new URLSearchParams({
      state: request.get('state')!,
      iss: this.issuer,
      ...(allowed ? { code: 'code' } : { error: 'access_denied' })
    });
    return [302, '', { Location: `${request.get('redirect_uri')}?${query}` }];
  }

  private issue({ headers }: IncomingMessage, form: URLSearchParams): Answer {
    const login = `Basic ${btoa(Object.values(CLIENT).join(':'))}`;
    const proof = createHash('sha256').update(form.get('code_verifier') ?? '');
    const isGranted =
      form.get('grant_type') === 'refresh_token'
        ? form.get('refresh_token') === this.refreshToken
        : proof.digest('base64url') === this.request.get('code_challenge') &&
          form.get('redirect_uri') === this.request.get('redirect_uri') &&
          this.request.get('scope') === 'tickets';
    const isRight =
      headers.authorization === login && form.get('resource') === this.url;
    if (!isGranted || !isRight) {
      return [400, { error: 'invalid_grant' }];
    }
    const [access_token, refresh_token] = [randomUUID(), randomUUID()];
    [this.accessToken, this.refreshToken] = [access_token, refresh_token];
    this.secrets.push(access_token, refresh_token);
    return [200, { access_token, refresh_token, token_type: 'Bearer' }];
  }

  private speak(
    { headers }: IncomingMessage,
    { id, method }: { id?: number; method: string }
  ): Answer {
    if (headers.authorization !== `Bearer ${this.accessToken}`) {
      const challenge = `Bearer resource_metadata="${this.issuer}/about", scope="tickets"`;
      return [401, {}, { 'WWW-Authenticate': challenge }];
    }
    const result = {
      initialize: {
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'tickets', version: '1' }
      },
      'tools/list': {
        tools: [{ name: 'who', inputSchema: { type: 'object' } }]
      },
      'tools/call': {
        content: [{ type: 'text', text: `You are ${this.accessToken}.` }]
      }
    }[method];
    const error = { code: -32601, message: 'Method not found' };
    return id === undefined
      ? [202, '']
      : [200, { jsonrpc: '2.0', id, ...(result ? { result } : { error }) }];
  }
}
