import { Refusal } from '../base/errors';
import { Reach } from './reach';
import { Server } from './server';
import { ServerTool } from './server-tool';
import { oneLine } from './text';

const SUMMARY = 120;
/** A search with at most this many results includes their schemas, which saves a request. */
const FEW = 3;

interface Query {
  server_name?: string;
  tool_names?: string[];
  query?: string;
}

interface Found {
  server: Server;
  tool: ServerTool;
}

/** The result of `describe_mcp_tools`. */
export function describeServers(reach: Reach, asked: Query): string {
  const { server_name: name, tool_names: names = [], query = '' } = asked;
  const servers = name ? [reach.server(name)] : reach.servers();
  const all = servers.flatMap(server =>
    reach.toolsOf(server).map(tool => ({ server, tool }))
  );
  const found = names.length > 0 ? named(all, names) : matching(all, query);
  const inFull = names.length > 0 || found.length <= FEW;
  const lines = servers.flatMap(server => {
    const own = found.filter(each => each.server === server);
    return own.length > 0
      ? [
          `Server "${server.entry.name}":`,
          ...own.map(({ tool }) => (inFull ? fully(tool) : briefly(tool)))
        ]
      : [];
  });
  return lines.join('\n') || `None of ${all.length} tools matches.`;
}

function named(all: Found[], names: string[]): Found[] {
  const missing = names.filter(it => !all.some(({ tool }) => tool.name === it));
  if (missing.length > 0) {
    throw new Refusal(
      `There is no tool ${missing.join(', ')}. Leave tool_names out to list them.`
    );
  }
  return all.filter(({ tool }) => names.includes(tool.name));
}

/** The tools that match the most words of the query. */
function matching(all: Found[], query: string): Found[] {
  const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const scores = all.map(({ tool }) => {
    const text = `${tool.name} ${tool.description}`.toLowerCase();
    return words.filter(word => text.includes(word)).length;
  });
  const best = scores.reduce((a, b) => Math.max(a, b), words.length && 1);
  return all.filter((_, index) => scores[index] === best);
}

function briefly({ name, description }: ServerTool): string {
  return `- ${name}: ${oneLine(description, SUMMARY)}`;
}

function fully({ name, description, inputSchema }: ServerTool): string {
  const schema = JSON.stringify({ ...inputSchema, $schema: undefined });
  return `- ${name}: ${description}\n  Arguments: ${schema}`;
}
