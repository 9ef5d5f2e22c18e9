import {
  CallToolRequest,
  CallToolResult,
  CLIENT_INFO_META_KEY,
  McpServer,
  ServerContext
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { version } from '../../../package.json';
import { failure, OutsideCall, OutsideResult } from '../../agent/outside/call';
import { firstLine } from '../../base/plain-text';
import instructions from './instructions.md';
import { SlowCalls } from './slow-calls';
import { listedTools } from './tools';

const PROGRESS_MS = 1000;
/** Most clients give up after a minute, unless they are told of progress. */
const UNREPORTED_MS = 50_000;
const NAME_LENGTH = 60;
const WAITING =
  "It is running, or waits for the user's approval in JupyterLab.";
const NOT_ENDED = `The call has not ended yet. ${WAITING} Repeat it with the same arguments to get its result. It will not run twice.`;

const envelope = z.object({
  [CLIENT_INFO_META_KEY]: z.object({
    name: z.string(),
    title: z.string().optional()
  })
});

interface Options {
  /** Whether all calls go to one notebook's task. */
  bound: boolean;
  session: string;
  calls: SlowCalls;
  /** Never rejects. */
  carryOut: (call: OutsideCall, cancel: AbortSignal) => Promise<OutsideResult>;
}

/** Sidecell's tools as an MCP server. The pipeline checks their arguments, so the SDK does not. */
export function mcpServer(options: Options): McpServer {
  const { bound, calls, carryOut, session } = options;
  const mcp = new McpServer(
    { name: 'sidecell', version },
    { instructions: instructions.trim() }
  );
  const { server } = mcp;
  const tools = listedTools(bound);
  const answer = (
    { name, arguments: args = {} }: CallToolRequest['params'],
    context: ServerContext
  ): Promise<OutsideResult> => {
    const names = tools.map(tool => tool.name);
    if (!names.includes(name)) {
      const text = `There is no tool ${name}. The tools are: ${names.join(', ')}.`;
      return Promise.resolve(failure(text));
    }
    const agent = { name: clientName(mcp, context), session };
    const call = { agent, name, arguments: args };
    return reporting(context, wait =>
      calls.answer(name, args, cancel => carryOut(call, cancel), wait)
    );
  };
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler('tools/list', () => ({ tools }));
  server.setRequestHandler('tools/call', async ({ params }, context) =>
    contentOf(await answer(params, context))
  );
  return mcp;
}

/** Keeps the client waiting with progress reports. One that takes none is answered before it gives up. */
async function reporting(
  { mcpReq }: ServerContext,
  work: (wait: AbortSignal) => Promise<OutsideResult>
): Promise<OutsideResult> {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) {
    const wait = [mcpReq.signal, AbortSignal.timeout(UNREPORTED_MS)];
    return work(AbortSignal.any(wait)).catch(() => failure(NOT_ENDED));
  }
  let progress = 0;
  const timer = setInterval(() => {
    const params = { progressToken, progress: ++progress, message: WAITING };
    void mcpReq.notify({ method: 'notifications/progress', params });
  }, PROGRESS_MS);
  return work(mcpReq.signal).finally(() => clearInterval(timer));
}

function clientName({ server }: McpServer, { mcpReq }: ServerContext): string {
  // The newest revision names the client in each request, and older ones in the handshake.
  const client =
    envelope.safeParse(mcpReq.envelope).data?.[CLIENT_INFO_META_KEY] ??
    server.getClientVersion();
  return firstLine(client?.title ?? client?.name ?? 'MCP', NAME_LENGTH);
}

function contentOf({ failed, images, texts }: OutsideResult): CallToolResult {
  return {
    isError: failed,
    content: [
      { type: 'text', text: texts.join('\n\n') },
      ...images.map(({ base64, mimeType }) => ({
        type: 'image' as const,
        data: base64,
        mimeType
      }))
    ]
  };
}
