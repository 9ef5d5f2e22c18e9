import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { effect } from '../../task/entry';
import { EXIT, ExitStatus } from '../exit';
import { mcpServer } from '../mcp/mcp-server';
import { Router } from '../mcp/router';
import { SlowCalls } from '../mcp/slow-calls';
import { say } from '../terminal/output';

export interface McpOptions {
  approve?: string[];
  notebook?: string;
  server?: string;
  session?: string;
}

/** `sidecell mcp`. It serves until its client goes. */
export async function mcp(
  { approve = [], notebook, server, session }: McpOptions,
  stop: AbortSignal
): Promise<ExitStatus> {
  if (process.stdin.isTTY) {
    say(
      'This serves MCP on standard input and output, for your agent to start.'
    );
  }
  const autoApprove = z.array(effect).parse(['read', ...approve]);
  const router = new Router({
    autoApprove,
    notebook,
    server,
    needsPage: session !== undefined
  });
  const id = session ?? randomUUID();
  const calls = new SlowCalls();
  const serving = serveStdio(() =>
    mcpServer({
      bound: notebook !== undefined,
      calls,
      carryOut: (call, cancel) => router.carryOut(call, cancel),
      session: id
    })
  );
  await once(process.stdin, 'end', { signal: stop }).catch(() => undefined);
  await calls.cancelAll();
  await Promise.all([serving.close(), router.close()]);
  return EXIT.done;
}
