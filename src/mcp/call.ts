import { changesNothing } from '../modes/mode';
import { Control, Proposal, ToolContext, ToolResult } from '../tools/tool';
import { messageOf } from '../base/errors';
import { isObject } from '../base/json';
import { ruleOf } from './listing';
import { namesOf, Reach } from './reach';
import { callResult } from './results';
import { Server } from './server';
import { ServerTool } from './server-tool';

const LONGEST_NOTE = 250;

export interface Call {
  server: string;
  tool: string;
  args: Record<string, unknown>;
}

/** The warning for a read-only mode. Any call may change something, whatever its server claims. */
export function cautionIn({ mode, trans }: ToolContext): string | undefined {
  return changesNothing(mode)
    ? trans.__(
        '%1 mode changes nothing, but an MCP server could. So you are always asked.',
        mode.name
      )
    : undefined;
}

export function proposeCall(
  reach: Reach,
  call: Call,
  context: ToolContext
): Proposal {
  const server = reach.server(call.server);
  const { name, inputSchema } = reach.tool(server, call.tool);
  const args = withoutNulls(call.args, inputSchema);
  const json = JSON.stringify(args, null, 2);
  return {
    title: context.trans.__('Call %1 on %2', name, call.server),
    detail: json === '{}' ? undefined : `\`\`\`json\n${json}\n\`\`\``,
    outside: true,
    caution: cautionIn(context),
    preapproved: ruleOf(server.entry, name) === 'allow',
    scope: `${call.server}: ${name}`,
    run: control => {
      // The server may have been switched off or replaced while the user was deciding.
      if (reach.server(call.server) !== server) {
        throw new Error('The server has changed, so nothing was called.');
      }
      const tool = reach.tool(server, name);
      return carryOut({ reach, server, tool, args }, context, control);
    }
  };
}

async function carryOut(
  call: { reach: Reach; server: Server; tool: ServerTool; args: Call['args'] },
  { signal, budget }: ToolContext,
  control: Control
): Promise<ToolResult> {
  const { reach, server, tool, args } = call;
  const before = reach.toolsOf(server);
  const session = await server.session();
  const result = await session
    .callTool(tool, args, signal, output => control.report({ output }))
    .then(callResult, (error: unknown): ToolResult => {
      signal.throwIfAborted();
      return { text: messageOf(error), failed: true };
    });
  const text = reach.results.fit(result.text, budget);
  return { ...result, text: text + toolChanges(before, reach.toolsOf(server)) };
}

/** A task's tool list never changes, so new and removed tools are reported in the call's result. */
function toolChanges(before: ServerTool[], after: ServerTool[]): string {
  const only = (tools: ServerTool[], others: ServerTool[]): string =>
    namesOf(
      tools.filter(({ name }) => !others.some(it => it.name === name)),
      LONGEST_NOTE
    );
  const added = only(after, before);
  const removed = only(before, after);
  return (
    (added && `\n[New tools, which describe_mcp_tools explains: ${added}]`) +
    (removed && `\n[Tools that are gone: ${removed}]`)
  );
}

/**
 * Drops null arguments unless the schema allows null, since models write it to mean "not
 * given".
 */
function withoutNulls(
  args: Call['args'],
  { properties }: ServerTool['inputSchema']
): Call['args'] {
  const refusesNull = (name: string): boolean => {
    const field = isObject(properties) && properties[name];
    return (
      isObject(field) &&
      'type' in field &&
      !field.nullable &&
      ![field.type].flat().includes('null')
    );
  };
  return Object.fromEntries(
    Object.entries(args).filter(
      ([name, value]) => value !== null || !refusesNull(name)
    )
  );
}
