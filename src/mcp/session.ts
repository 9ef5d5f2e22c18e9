import {
  CallToolResult,
  Client,
  ProtocolError,
  ReadResourceResult,
  RequestOptions,
  SdkError,
  SdkErrorCode,
  SdkHttpError
} from '@modelcontextprotocol/client';
import { z } from 'zod';
import { untilAborted } from '../base/abort';
import { messageOf } from '../base/errors';
import { Incoming, Channel } from './frames';
import { ServerEntry } from './listing';
import { paramHeaders } from './param-headers';
import { Offering, serverTool, ServerTool } from './server-tool';
import { Events, transportFor } from './transport';

const IDENTITY = { name: 'sidecell', version: '1' };
const MOST_PAGES = 100;
const LONGEST_FAULT = 500;

const toolPage = z.object({
  tools: z.array(z.unknown()),
  nextCursor: z.string().nullish()
});

type Era = 'legacy' | 'auto';

interface Options extends Events {
  entry: () => ServerEntry;
  openChannel: (receive: (frame: Incoming) => void) => Channel;
  /** Called before `open` resolves, and again whenever the tools have changed. */
  offered: (offering: Offering) => void;
  /** Ends the session. Pending requests fail with its reason. */
  signal: AbortSignal;
}

/** One run of a server, through the official client. That client loads only with this module. */
export class Session {
  private readonly client: Client;
  private listing: Promise<void> = Promise.resolve();

  private constructor(
    private readonly options: Options,
    era: Era
  ) {
    const onChanged = (): void =>
      void this.listTools().catch(error => options.log([messageOf(error)]));
    this.client = new Client(IDENTITY, {
      versionNegotiation: { mode: era },
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged } }
    });
    this.client.setNotificationHandler('notifications/message', ({ params }) =>
      options.log([`${params.level}: ${JSON.stringify(params.data)}`])
    );
  }

  /**
   * Over HTTP, the newest revision is tried first. A process is offered the older
   * handshake first, because new servers refuse it cleanly, whereas many old servers hang
   * on the new one.
   */
  static async open(options: Options): Promise<Session> {
    const isHttp = options.entry().transport === 'http';
    try {
      return await new Session(options, isHttp ? 'auto' : 'legacy').connect();
    } catch (error) {
      const { cause } = error as Error;
      const refused = isHttp
        ? cause instanceof SdkHttpError && cause.status >= 500
        : cause instanceof ProtocolError;
      if (!refused) {
        throw error;
      }
      return new Session(options, isHttp ? 'legacy' : 'auto').connect();
    }
  }

  async callTool(
    { name, inputSchema }: ServerTool,
    args: Record<string, unknown>,
    signal: AbortSignal,
    report: (progress: string) => void
  ): Promise<CallToolResult> {
    const result = await this.ask(signal, options =>
      this.client.callTool(
        { name, arguments: args },
        {
          ...options,
          headers: paramHeaders(inputSchema, args),
          resetTimeoutOnProgress: true,
          onprogress: ({ message, progress, total }) =>
            report(message ?? [progress, total ?? []].flat().join(' / '))
        }
      )
    );
    // Wait for any new tool list, so that the result can mention what the call changed.
    await untilAborted(this.listing, signal);
    return result;
  }

  readResource(uri: string, signal: AbortSignal): Promise<ReadResourceResult> {
    return this.ask(signal, options =>
      this.client.readResource({ uri }, options)
    );
  }

  /** Lists the resources and the resource templates. */
  listResources(
    signal: AbortSignal
  ): Promise<{ uri: string; name: string; description?: string }[]> {
    return this.ask(signal, async options => {
      const [{ resources }, templates] = await Promise.all([
        this.client.listResources(undefined, options),
        // Many servers that have resources do not implement this request.
        this.client.listResourceTemplates(undefined, options).catch(() => null)
      ]);
      const patterns = templates?.resourceTemplates ?? [];
      return [
        ...resources,
        ...patterns.map(each => ({ ...each, uri: each.uriTemplate }))
      ];
    });
  }

  private async connect(): Promise<this> {
    const { entry, openChannel, signal } = this.options;
    signal.throwIfAborted();
    const { transport, close } = transportFor(
      entry(),
      openChannel,
      this.options
    );
    signal.addEventListener('abort', close);
    try {
      await this.ask(signal, options =>
        this.client.connect(transport, options)
      );
      await this.listTools();
    } catch (error) {
      close();
      throw error;
    }
    this.client.onerror = error => this.options.log([error.message]);
    return this;
  }

  /** One at a time, so that an old list never replaces a newer one. */
  private listTools(): Promise<void> {
    const { client, options } = this;
    const listed = this.listing.then(async () => {
      const { tools, resources } = client.getServerCapabilities() ?? {};
      options.offered({
        revision: client.getNegotiatedProtocolVersion() ?? '',
        instructions: client.getInstructions() ?? '',
        tools: tools ? await this.allTools() : [],
        hasResources: Boolean(resources)
      });
    });
    this.listing = listed.catch(() => {});
    return listed;
  }

  /** The client's own `listTools` refuses a whole list for one tool with a sloppy schema. */
  private async allTools(): Promise<ServerTool[]> {
    const tools = new Map<string, ServerTool>();
    const cursors = new Set<string>();
    let cursor: string | undefined;
    while (cursors.size < MOST_PAGES) {
      const request = { method: 'tools/list', params: { cursor } };
      const page = await this.ask(this.options.signal, options =>
        this.client.request(request, toolPage, options)
      );
      for (const { data } of page.tools.map(it => serverTool.safeParse(it))) {
        if (data) {
          tools.set(data.name, data);
        }
      }
      // An empty string is a valid cursor.
      cursor = page.nextCursor ?? undefined;
      if (cursor === undefined || cursors.has(cursor)) {
        return [...tools.values()];
      }
      cursors.add(cursor);
    }
    throw new Error(`Its list of tools has over ${MOST_PAGES} pages.`);
  }

  private async ask<Result>(
    signal: AbortSignal,
    request: (options: RequestOptions) => Promise<Result>
  ): Promise<Result> {
    const { entry, lost, signal: ended } = this.options;
    const { timeout } = entry();
    try {
      const asking = request({ signal, timeout: timeout * 1000 });
      return await untilAborted(asking, ended);
    } catch (cause) {
      ended.throwIfAborted();
      signal.throwIfAborted();
      if (isExpiry(cause) && this.client.transport?.sessionId) {
        lost('The server has ended the session.');
      }
      throw new Error(explain(cause, timeout), { cause });
    }
  }
}

/** The protocol prescribes 404 for a session that is gone. Many servers answer 400. */
function isExpiry(error: unknown): boolean {
  return error instanceof SdkHttpError && [400, 404].includes(error.status);
}

function explain(error: unknown, timeout: number): string {
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
    return `The server did not answer within ${timeout} s, which is its "timeout".`;
  }
  if (error instanceof SdkHttpError) {
    return [401, 403].includes(error.status)
      ? `The server refused access (HTTP ${error.status}). Sign in under MCP Servers, or check the token in "headers".`
      : `HTTP ${error.status}. ${error.message.slice(0, LONGEST_FAULT)}`;
  }
  const isProbe =
    error instanceof SdkError &&
    error.code === SdkErrorCode.EraNegotiationFailed;
  return messageOf((isProbe && error.cause) || error);
}
