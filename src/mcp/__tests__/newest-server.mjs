// A server that speaks only the newest revision: on its pipes, or with `http` on a port that it prints.
import { once } from 'node:events';
import { createServer } from 'node:http';
import process from 'node:process';
import { json } from 'node:stream/consumers';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const { AbortController, Request } = globalThis;
const log = line => process.stderr.write(`${line}\n`);
const says = text => ({ content: [{ type: 'text', text }] });
let grown = false;

function build(announce) {
  const server = new McpServer({ name: 'newest', version: '1' });
  const city = z.string().meta({ 'x-mcp-header': 'City' });
  const addLeaf = () => server.registerTool('leaf', {}, () => says('Green.'));
  server.registerTool(
    'weather',
    { description: 'The weather in a city.', inputSchema: z.object({ city }) },
    ({ city }) => says(`Sunny in ${city}.`)
  );
  server.registerTool('slow', {}, async ({ mcpReq }) => {
    log('began');
    await once(mcpReq.signal, 'abort');
    log('cancelled');
    return says('');
  });
  server.registerTool('grow', {}, () => {
    grown = true;
    addLeaf();
    announce?.();
    return says('Grown.');
  });
  if (grown) {
    addLeaf();
  }
  return server;
}

if (process.argv[2] === 'http') {
  const handler = createMcpHandler(
    () => build(() => handler.notify.toolsChanged()),
    { legacy: 'reject' }
  );
  const http = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const left = new AbortController();
    outgoing.on('close', () => left.abort());
    const body =
      method === 'POST' ? JSON.stringify(await json(incoming)) : null;
    const init = { method, headers, body, signal: left.signal };
    const response = await handler.fetch(
      new Request('http://127.0.0.1/', init)
    );
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    for await (const chunk of response.body ?? []) {
      outgoing.write(chunk);
    }
    outgoing.end();
  }).listen(0, '127.0.0.1', () => log(`port ${http.address().port}`));
} else {
  serveStdio(() => build(), { legacy: 'reject' });
}
