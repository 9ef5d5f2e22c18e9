import { Connection } from '../model/connection';
import { ToolSpec } from '../model/model';
import { protocols } from '.';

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
  const protocol = protocols[connection.protocol];
  const text = `Call ${TOOL.name} with the status "ready".`;
  const request = protocol.encode({
    system: `You act by calling tools.\n${protocol.catalogue([TOOL])}`,
    messages: [{ role: 'user', text, images: [] }],
    tools: [TOOL]
  });
  let called = false;
  const events = protocol.decode(connection.model.stream(request, signal), [
    TOOL
  ]);
  for await (const event of events) {
    called ||=
      event.type === 'call' &&
      event.call.name === TOOL.name &&
      !event.call.fault;
  }
  return called;
}
