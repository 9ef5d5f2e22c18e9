import { z } from 'zod';
import { ServerOffer, OfferOptions } from '../agent/host';
import { Tool } from '../tools/tool';
import { countTokens } from '../base/budget';
import { proposeCall } from './call';
import { nativeName } from './names';
import { namesOf, Reach } from './reach';
import { portableSchema } from './schema';
import { Server } from './server';
import { Offering, ServerTool } from './server-tool';
import { oneLine } from './text';
import { generalTools } from './tools';

/** How much of each request the schemas may use: tokens, share of the window, and tools. */
const MOST_TOKENS = 8000;
const MOST_SHARE = 1 / 8;
const MOST_TOOLS = 64;
/** In characters. Azure refuses a longer description. */
const LONGEST_DESCRIPTION = 1024;
const LONGEST_INSTRUCTIONS = 600;
const LONGEST_NAMES = 1000;

/** A server as a task first saw it. `offering` is undefined if it was still starting. */
export interface Snapshot {
  server: Server;
  offering: Offering | undefined;
}

interface InlineTool {
  tool: ServerTool;
  description: string;
  parameters: Record<string, unknown>;
}

interface Share extends Snapshot {
  tools: ServerTool[];
  /** The tools whose schemas are sent with each request. */
  inlineTools: InlineTool[];
}

/**
 * The tools and prompt lines for these servers. The result is deterministic, so it can be
 * cached.
 */
export function offerOf(
  snapshots: Snapshot[],
  reach: Reach,
  { native, contextWindow }: OfferOptions
): ServerOffer {
  if (snapshots.length === 0) {
    return { tools: [], servers: '' };
  }
  const shares = withinBudget(
    snapshots.map(snapshot => shareOf(snapshot, reach)),
    Math.min(MOST_TOKENS, contextWindow * MOST_SHARE)
  );
  return {
    tools: [
      ...(native ? nativeTools(shares, reach) : []),
      ...generalTools(reach)
    ],
    servers: shares.map(share => linesOf(share, native)).join('')
  };
}

function shareOf({ server, offering }: Snapshot, reach: Reach): Share {
  const tools = reach.toolsOf(server, offering?.tools ?? []);
  const inlineTools = tools.flatMap(tool => {
    const parameters = portableSchema(tool.inputSchema);
    const about = tool.description.trim() || tool.name;
    const description = oneLine(about, LONGEST_DESCRIPTION);
    return parameters ? [{ tool, description, parameters }] : [];
  });
  return { server, offering, tools, inlineTools };
}

/** Includes either all of a server's schemas or none, starting with the smallest server. */
function withinBudget(shares: Share[], budget: number): Share[] {
  const costs = shares.map(share => ({
    share,
    cost: countTokens(share.inlineTools.map(lineOf).join(''))
  }));
  const fitting = new Set<Share>();
  let [tokens, count] = [0, 0];
  for (const { share, cost } of costs.sort((a, b) => a.cost - b.cost)) {
    tokens += cost;
    count += share.inlineTools.length;
    if (tokens <= budget && count <= MOST_TOOLS) {
      fitting.add(share);
    }
  }
  return shares.map(it => (fitting.has(it) ? it : { ...it, inlineTools: [] }));
}

function nativeTools(shares: Share[], reach: Reach): Tool[] {
  const taken = new Set<string>();
  return shares.flatMap(({ server: { entry }, inlineTools }) =>
    inlineTools.map(({ tool, description, parameters }): Tool => {
      const name = nativeName(entry.name, tool.name, taken);
      const call = { server: entry.name, tool: tool.name };
      taken.add(name);
      return {
        name,
        description,
        schema: z.looseObject({}),
        parameters,
        group: 'mcp',
        effect: 'mcp',
        prepare: async (args, context) =>
          proposeCall(reach, { ...call, args }, context)
      };
    })
  );
}

function linesOf(share: Share, native: boolean): string {
  const { server, offering, tools, inlineTools } = share;
  const others = tools.filter(
    tool => !inlineTools.some(it => it.tool === tool)
  );
  const lines = [
    `## ${server.entry.name}`,
    offering
      ? oneLine(offering.instructions, LONGEST_INSTRUCTIONS)
      : 'Starting.',
    offering?.hasResources && 'It has resources.',
    native && inlineTools.length > 0 && 'Its tools are among yours.',
    ...(native ? [] : inlineTools.map(lineOf)),
    others.length > 0 &&
      `Tools to look up (${others.length}): ${namesOf(others, LONGEST_NAMES)}`
  ];
  return `\n${lines.filter(Boolean).join('\n')}`;
}

function lineOf({ tool, description, parameters }: InlineTool): string {
  const schema = JSON.stringify({ ...parameters, type: undefined });
  return `- ${oneLine(tool.name, LONGEST_NAMES)}: ${description} Arguments: ${schema}`;
}
