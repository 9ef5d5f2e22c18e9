import { z } from 'zod';
import { agentFacts, AgentFacts, AgentLink } from '../acp/agent';
import { Translation } from '../base/translation';
import { Channel, Incoming } from '../mcp/frames';
import { channelOn } from './channel';
import { Companion } from './companion';

const foundAgent = z.object({
  id: z.string(),
  name: z.string(),
  /** The npm package of its adapter, if only the vendor's own program is installed. */
  missing: z.string().nullable()
});
export type FoundAgent = z.infer<typeof foundAgent>;

/** The outside agents that are installed on the server, and that its policy allows. */
export function findAgents(companion: Companion): Promise<FoundAgent[]> {
  return companion.json(z.array(foundAgent), 'agents');
}

export class ServerAgents implements AgentLink {
  constructor(
    private readonly companion: Companion,
    private readonly trans: Translation
  ) {}

  describe(id: string, notebook: string): Promise<AgentFacts> {
    const query = new URLSearchParams({ notebook }).toString();
    return this.companion.json(agentFacts, `agents/${id}?${query}`);
  }

  open(
    id: string,
    session: string,
    receive: (frame: Incoming) => void
  ): Channel {
    const socket = this.companion.socket(`agents/${id}/socket`, { session });
    return channelOn(socket, receive, this.trans);
  }
}
