import { Connection } from '../model/connection';
import { ToolSpec } from '../model/model';
import { protocolNamed } from '.';
import { SHOWN_ONLY } from './blocks/placement';

const TOOL: ToolSpec = {
  name: 'report_status',
  description: 'Tell the user your status.',
  parameters: {
    type: 'object',
    properties: { status: { type: 'string' } },
    required: ['status']
  }
};

/** Asks a model for one harmless tool call, and tells whether it made it. Throws as `stream` does. */
export async function callsTools(
  connection: Connection,
  signal: AbortSignal
): Promise<boolean> {
  const protocol = protocolNamed(connection.protocol, 'python');
  const [name, text] =
    connection.protocol === 'blocks'
      ? ['execute_cell', 'Reply with one ```python block that prints "ready".']
      : [TOOL.name, `Call ${TOOL.name} with the status "ready".`];
  const request = protocol.encode({
    system: `You act in the user's notebook.\n${protocol.catalogue([TOOL])}`,
    messages: [{ role: 'user', text, images: [] }],
    tools: [TOOL]
  });
  let called = false;
  const events = protocol.decode(
    connection.model.stream(request, signal),
    [TOOL],
    { ...SHOWN_ONLY, use: 'run', codeWanted: true }
  );
  for await (const event of events) {
    called ||=
      event.type === 'call' && event.call.name === name && !event.call.fault;
  }
  return called;
}
