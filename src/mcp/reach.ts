import { Refusal } from '../base/errors';
import { ruleOf } from './listing';
import { LongResults } from './long-results';
import { nativeName } from './names';
import { Server } from './server';
import { ServerTool } from './server-tool';
import { oneLine } from './text';

const LONGEST_LIST = 1500;

/**
 * The servers and tools that a task can use right now, which may differ from those in its
 * prompt.
 */
export class Reach {
  constructor(
    readonly servers: () => Server[],
    /** The names of the tools that settings switch off. */
    private readonly disabled: readonly string[],
    readonly results: LongResults
  ) {}

  /** Finds a running server, or throws a `Refusal` that lists the available ones. */
  server(name: string | undefined): Server {
    const all = this.servers();
    const server = all.find(({ entry }) => entry.name === name);
    if (!server) {
      const names = all.map(({ entry }) => entry.name).join(', ') || 'none';
      throw new Refusal(
        `${name === undefined ? 'Give a server_name' : `The MCP server "${name}" is not in use`}. The servers are: ${names}.`
      );
    }
    if (!server.offering) {
      const cause = server.fault || 'It is still starting.';
      throw new Refusal(`The MCP server "${name}" is not running. ${cause}`);
    }
    return server;
  }

  /** Filters out the tools that are switched off. `tools` defaults to the server's current ones. */
  toolsOf({ entry, offering }: Server, tools = offering?.tools): ServerTool[] {
    return (tools ?? []).filter(
      ({ name }) =>
        ruleOf(entry, name) !== 'off' &&
        !this.disabled.includes(nativeName(entry.name, name))
    );
  }

  /** Finds a tool, or throws a `Refusal` that lists the available ones. */
  tool(server: Server, name: string): ServerTool {
    const { entry } = server;
    const tools = this.toolsOf(server);
    const tool =
      tools.find(each => each.name === name) ??
      tools.find(each => nativeName(entry.name, each.name) === name);
    if (!tool) {
      throw new Refusal(
        `The MCP server "${entry.name}" has no tool "${name}" in use. Its tools are: ${namesOf(tools, LONGEST_LIST) || 'none'}.`
      );
    }
    return tool;
  }
}

export function namesOf(tools: ServerTool[], length: number): string {
  return oneLine(tools.map(tool => tool.name).join(', '), length);
}
