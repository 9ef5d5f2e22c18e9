// A scripted ACP agent, for tests. Each prompt takes the next list of steps from script.json in
// its working folder, and is appended to a file beside that.
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import {
  agent,
  ndJsonStream,
  PROTOCOL_VERSION
} from '@agentclientprotocol/sdk';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const script = 'script.json';
const sessionId = 'only';
const tools = new Client({ name: 'scripted', version: '1' });
const cancels = new EventEmitter();
let server;

function nextSteps() {
  const [steps, ...rest] = JSON.parse(readFileSync(script, 'utf8'));
  writeFileSync(script, JSON.stringify(rest));
  return steps;
}

async function take({ text, plan, call, args, own }, client) {
  const update = (sessionUpdate, fields) =>
    client.notify('session/update', {
      sessionId,
      update: { sessionUpdate, ...fields }
    });
  if (text) {
    return update('agent_message_chunk', { content: { type: 'text', text } });
  }
  if (plan) {
    const entry = { content: plan, status: 'in_progress', priority: 'high' };
    return update('plan', { entries: [entry] });
  }
  const toolCall = {
    toolCallId: randomUUID(),
    title: own ?? `${server.name}_${call}`
  };
  await update('tool_call', toolCall);
  const options = ['allow_once', 'reject_once'].map(kind => ({
    kind,
    name: kind,
    optionId: kind
  }));
  const { outcome } = await client.request('session/request_permission', {
    sessionId,
    toolCall,
    options
  });
  const failed =
    outcome.optionId !== 'allow_once' ||
    (call && (await tools.callTool({ name: call, arguments: args })).isError);
  const status = failed ? 'failed' : 'completed';
  return update('tool_call_update', { ...toolCall, status });
}

agent({ name: 'scripted' })
  .onRequest('initialize', () => ({ protocolVersion: PROTOCOL_VERSION }))
  .onRequest('session/new', async ({ params }) => {
    [server] = params.mcpServers;
    const env = Object.fromEntries(server.env.map(it => [it.name, it.value]));
    await tools.connect(new StdioClientTransport({ ...server, env }));
    return { sessionId };
  })
  .onNotification('session/cancel', () => {
    cancels.emit('cancel');
  })
  .onRequest('session/prompt', async ({ params, client }) => {
    appendFileSync(`${script}.prompts`, `${JSON.stringify(params.prompt)}\n`);
    const cancelled = once(cancels, 'cancel');
    for (const step of nextSteps()) {
      if (step === 'wait') {
        await cancelled;
        return { stopReason: 'cancelled' };
      }
      await take(step, client);
    }
    return { stopReason: 'end_turn' };
  })
  .connect(
    ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin))
  );
