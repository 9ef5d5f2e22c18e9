import { z } from 'zod';
import { defineTool, Tool } from '../tools/tool';
import { cautionIn, proposeCall } from './call';
import { describeServers } from './describe';
import { LongResults } from './long-results';
import { Reach } from './reach';
import { resourceResult } from './results';
import { oneLine } from './text';

/** The tools that work with any server. Their argument names follow Roo Code's. */
export function generalTools(reach: Reach): Tool[] {
  return [
    describeMcpTools(reach),
    callMcpTool(reach),
    accessMcpResource(reach)
  ];
}

function describeMcpTools(reach: Reach): Tool {
  return defineTool({
    name: 'describe_mcp_tools',
    description:
      'Look up MCP tools. With tool_names, get their argument schemas; without, a list, which query narrows.',
    schema: z.object({
      server_name: z.string().optional(),
      tool_names: z.array(z.string()).optional(),
      query: z.string().optional()
    }),
    group: 'mcp',
    effect: 'read',
    prepare: async (args, { budget, trans }) => {
      const text = describeServers(reach, args);
      return {
        title: trans.__('Look up MCP tools'),
        run: async () => ({ text: reach.results.fit(text, budget) })
      };
    }
  });
}

function callMcpTool(reach: Reach): Tool {
  return defineTool({
    name: 'use_mcp_tool',
    description: "Call an MCP server's tool by its name.",
    schema: z.object({
      server_name: z.string(),
      tool_name: z.string(),
      arguments: z.record(z.string(), z.unknown()).optional()
    }),
    group: 'mcp',
    effect: 'mcp',
    prepare: async (given, context) => {
      const { server_name: server, tool_name: tool } = given;
      const call = { server, tool, args: given.arguments ?? {} };
      return proposeCall(reach, call, context);
    }
  });
}

function accessMcpResource(reach: Reach): Tool {
  return defineTool({
    name: 'access_mcp_resource',
    description: "Read an MCP server's resource, or without uri list them.",
    schema: z.object({
      server_name: z.string().optional(),
      uri: z.string().optional(),
      offset: z.int().min(0).optional()
    }),
    group: 'mcp',
    async prepare({ server_name: name, uri, offset = 0 }, context) {
      const { budget, signal, trans } = context;
      const { results } = reach;
      if (uri && LongResults.owns(uri)) {
        return {
          title: trans.__('Read more of a result'),
          effect: 'read',
          run: async () => ({ text: results.page(uri, offset, budget) })
        };
      }
      const { entry } = reach.server(name);
      return {
        title: uri
          ? trans.__('Read %1 from %2', uri, name)
          : trans.__('List the resources of %1', name),
        effect: 'mcp',
        caution: cautionIn(context),
        scope: entry.name,
        async run() {
          // Look the server up again, since it may have been switched off during the approval.
          const session = await reach.server(name).session();
          const result = uri
            ? resourceResult(await session.readResource(uri, signal))
            : { text: resourceList(await session.listResources(signal)) };
          const text = results.fit(result.text.slice(offset), budget);
          return { ...result, text };
        }
      };
    }
  });
}

function resourceList(
  resources: { uri: string; name: string; description?: string }[]
): string {
  const lines = resources.map(({ uri, name, description }) =>
    oneLine(`${uri}: ${description ?? name}`, uri.length + 200)
  );
  return lines.join('\n') || 'The server lists no resources.';
}
