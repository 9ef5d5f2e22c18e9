import { ServerConnection } from '@jupyterlab/services';
import * as z from 'zod/mini';

const failure = z.object({ message: z.string() });

/** A refusal by the companion, with its reason. */
export class CompanionError extends Error {
  constructor(
    readonly status: number,
    message: string
  ) {
    super(message);
  }
}

interface RequestOptions {
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Sent as JSON. */
  body?: unknown;
  signal?: AbortSignal;
}

/** Requests to the server extension, with Jupyter's base URL and credentials. */
export class Companion {
  constructor(readonly settings: ServerConnection.ISettings) {}

  /** The absolute URL of a route, which is given already encoded. */
  url(route: string): string {
    return `${this.settings.baseUrl.replace(/\/$/, '')}/sidecell/${route}`;
  }

  socket(route: string, parameters: Record<string, string>): WebSocket {
    const { appendToken, token, WebSocket, wsUrl } = this.settings;
    const query = new URLSearchParams({
      ...parameters,
      ...(appendToken && token && { token })
    });
    const base = wsUrl.replace(/\/$/, '');
    return new WebSocket(`${base}/sidecell/${route}?${query.toString()}`);
  }

  /** Throws a `CompanionError` unless the response is a success. */
  async request(
    route: string,
    { method, body, signal }: RequestOptions = {}
  ): Promise<Response> {
    const response = await ServerConnection.makeRequest(
      this.url(route),
      { method, signal, body: JSON.stringify(body) },
      this.settings
    );
    if (!response.ok) {
      const reason = failure.safeParse(await response.json().catch(() => null));
      throw new CompanionError(
        response.status,
        reason.data?.message ?? `${response.status} ${response.statusText}`
      );
    }
    return response;
  }

  async json<T>(
    schema: { parse(value: unknown): T },
    route: string,
    options?: RequestOptions
  ): Promise<T> {
    const response = await this.request(route, options);
    return schema.parse(await response.json());
  }
}
