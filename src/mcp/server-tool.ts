import { z } from 'zod';

/**
 * A tool as its server describes it. Only the name is required, so that sloppy tools
 * still work.
 */
export const serverTool = z.object({
  name: z.string().min(1),
  description: z.string().catch(''),
  inputSchema: z.record(z.string(), z.unknown()).catch({})
});
export type ServerTool = z.infer<typeof serverTool>;

/** What a server reports about itself. It is replaced as a whole when the tools change. */
export interface Offering {
  /** The protocol revision, such as 2026-07-28. */
  revision: string;
  instructions: string;
  tools: ServerTool[];
  hasResources: boolean;
}
