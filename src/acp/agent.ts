import { z } from 'zod';
import { Channel, Incoming } from '../mcp/frames';

/** An outside agent, as the companion describes it. */
export const agentFacts = z.object({
  id: z.string(),
  name: z.string(),
  /** Whether it has no way to files or programs but Sidecell's tools. */
  confined: z.boolean(),
  /** The command with which the user logs in, if that is known. */
  login: z.string(),
  folder: z.string(),
  /** What the agent's own extensions to `session/new` are given. */
  meta: z.record(z.string(), z.unknown()),
  /** How the agent starts `sidecell mcp` for the notebook. */
  server: z.object({
    name: z.string(),
    command: z.string(),
    args: z.array(z.string()),
    env: z.array(z.object({ name: z.string(), value: z.string() }))
  })
});
export type AgentFacts = z.infer<typeof agentFacts>;

/** The companion's part. Both methods are refused if the administrator does not allow the agent. */
export interface AgentLink {
  describe(id: string, notebook: string): Promise<AgentFacts>;
  /** Starts the agent's process, which ends with the channel. */
  open(
    id: string,
    session: string,
    receive: (frame: Incoming) => void
  ): Channel;
}
